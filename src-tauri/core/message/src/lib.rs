//! What Belay says. A [`Message`] is an id with arguments, and gets its words from `en.ftl` or `zh.ftl` when it is shown.
//!
//! ```
//! use belay_message::{Audience, Face, Language, message};
//!
//! let message = message!("count-file", count = 1250);
//! assert_eq!(message.to_string(), "1,250 files");
//! assert_eq!(Audience { language: Language::Zh, face: Face::Window }.say(&message), "1,250 个文件");
//! ```

mod argument;
mod audience;
mod causes;
mod message;
mod stored;

pub use argument::{Argument, ToArgument};
pub use audience::{Audience, Face, Language};
pub use message::{Message, counted, plural};

/// `message!("count-file", count = files.len())`. An argument is a whole number, a name or another message.
#[macro_export]
macro_rules! message {
    ($id:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::Message::new($id)$(.with(stringify!($name), &$crate::message!(@value $name $(= $value)?)))*
    };
    (@value $name:ident) => { $name };
    (@value $name:ident = $value:expr) => { $value };
}
