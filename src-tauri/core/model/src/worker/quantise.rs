use std::ffi::CString;
use std::path::Path;

use belay_confine::Confined;
use belay_message::message;
use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_sys_2 as llama;

use crate::protocol::Failure;

#[expect(unsafe_code, reason = "llama-cpp-2 has no safe wrapper for quantising")]
pub fn run(_: &Confined, _: &LlamaBackend, from: &Path, to: &Path, kind: &str, threads: i32) -> Result<(), Failure> {
    let ftype = match kind {
        "Q4_K_M" => llama::LLAMA_FTYPE_MOSTLY_Q4_K_M,
        "Q8_0" => llama::LLAMA_FTYPE_MOSTLY_Q8_0,
        _ => return Err(Failure::Unusable(message!("model-quantisation-unknown", kind))),
    };
    let c_path = |path: &Path| {
        CString::new(path.as_os_str().as_encoded_bytes()).map_err(Failure::unusable(message!("model-bad-path")))
    };
    let from = c_path(from)?;
    let to = c_path(to)?;
    // SAFETY: the backend is running, and the two strings and the parameters outlive the call.
    let status = unsafe {
        let defaults = llama::llama_model_quantize_default_params();
        let parameters = llama::llama_model_quantize_params { ftype, nthread: threads, ..defaults };
        llama::llama_model_quantize(from.as_ptr(), to.as_ptr(), &parameters)
    };
    if status == 0 { Ok(()) } else { Err(Failure::Unusable(message!("model-quantising-failed"))) }
}
