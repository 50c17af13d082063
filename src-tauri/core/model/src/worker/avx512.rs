//! llama.cpp's kernels for AVX-512, which read a prompt in three fifths of the time of the AVX2 ones that are linked in.
//!
//! llama.cpp can choose its kernels by itself only as a set of shared libraries, and Belay is to stay one file.

use std::ffi::CString;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use belay_confine::Confined;
use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_sys_2 as llama;
use tempfile::NamedTempFile;

const MODULE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libavx512.so"));

/// Call it before any model is loaded. Without the instructions, or where no code may be loaded from `folder`, nothing changes.
#[expect(unsafe_code, reason = "llama-cpp-2 has no safe wrapper for changing a backend")]
pub fn prefer(_: &Confined, _: &LlamaBackend, folder: &Path) -> Option<()> {
    if !is_supported() {
        return None;
    }
    let mut file = NamedTempFile::new_in(folder).ok()?;
    file.write_all(MODULE).ok()?;
    let path = CString::new(file.path().as_os_str().as_bytes()).ok()?;
    // SAFETY: the module is built from the same sources as the rest of llama.cpp, the processor has its instructions,
    // and no model yet uses the backend that it replaces.
    unsafe {
        let linked_in = llama::ggml_backend_reg_by_name(c"CPU".as_ptr());
        let is_loaded = !llama::ggml_backend_load(path.as_ptr()).is_null();
        is_loaded.then(|| llama::ggml_backend_unload(linked_in))
    }
}

fn is_supported() -> bool {
    is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512cd")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512vnni")
}
