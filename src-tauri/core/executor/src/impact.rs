//! What an effect really touches. The policy judges this, and the gate orders effects by it.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Impact {
    pub role: Role,
    /// The names of the places that it changes, reads from or sends through.
    pub places: Vec<String>,
    /// The id of the plainest skill that does the same, so that a rule about sending also holds for a reply.
    pub same_as: Option<&'static str>,
    /// With those inside a folder that moves whole.
    pub files: usize,
    pub rows: usize,
    pub recipients: usize,
    /// The columns whose cells it replaces or removes, each as `database.table.column`.
    pub columns: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// It leaves the computer.
    Send,
    /// It adds, moves or brings back something.
    #[default]
    Change,
    /// It takes content out of a place, or writes over it.
    Discard,
    /// It makes or removes an empty folder. No other step depends on it.
    Container,
}
