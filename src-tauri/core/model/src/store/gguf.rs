//! The header of a GGUF version 3 file. Tensors follow it, each padded to [`ALIGNMENT`].

pub const ALIGNMENT: usize = 32;

pub enum Value<'a> {
    U32(u32),
    F32(f32),
    Bool(bool),
    Text(&'a str),
    Texts(&'a [String]),
    Integers(&'a [i32]),
}

pub struct Tensor {
    pub name: String,
    /// Slowest-changing dimension first, as safetensors has it.
    pub shape: Vec<usize>,
}

impl Tensor {
    /// Matrices are stored as f16. Norms are tiny and stay f32.
    pub fn is_half(&self) -> bool {
        self.shape.len() > 1
    }

    pub fn padded_bytes(&self) -> usize {
        (self.shape.iter().product::<usize>() * if self.is_half() { 2 } else { 4 }).next_multiple_of(ALIGNMENT)
    }
}

pub fn header<'a>(metadata: &[(String, Value)], tensors: impl ExactSizeIterator<Item = &'a Tensor>) -> Vec<u8> {
    let mut out = Bytes(b"GGUF".to_vec());
    out.u32(3).size(tensors.len()).size(metadata.len());
    for (key, value) in metadata {
        out.text(key);
        match value {
            Value::U32(number) => out.u32(4).u32(*number),
            Value::F32(number) => out.u32(6).raw(&number.to_le_bytes()),
            Value::Bool(flag) => out.u32(7).raw(&[u8::from(*flag)]),
            Value::Text(text) => out.u32(8).text(text),
            Value::Texts(texts) => texts.iter().fold(out.u32(9).u32(8).size(texts.len()), |out, text| out.text(text)),
            Value::Integers(numbers) => {
                numbers.iter().fold(out.u32(9).u32(5).size(numbers.len()), |out, number| out.raw(&number.to_le_bytes()))
            }
        };
    }
    let mut offset = 0;
    for tensor in tensors {
        out.text(&tensor.name).u32(tensor.shape.len() as u32);
        tensor.shape.iter().rev().fold(&mut out, |out, &length| out.size(length));
        out.u32(tensor.is_half().into()).size(offset);
        offset += tensor.padded_bytes();
    }
    out.0.resize(out.0.len().next_multiple_of(ALIGNMENT), 0);
    out.0
}

struct Bytes(Vec<u8>);

impl Bytes {
    fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend(bytes);
        self
    }

    fn u32(&mut self, number: u32) -> &mut Self {
        self.raw(&number.to_le_bytes())
    }

    fn size(&mut self, number: usize) -> &mut Self {
        self.raw(&(number as u64).to_le_bytes())
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.size(text.len()).raw(text.as_bytes())
    }
}
