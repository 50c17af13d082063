//! What an expression can call.

use serde::{Deserialize, Serialize};

/// Defines an enum of functions, each with its name and the least and most arguments that it takes.
macro_rules! functions {
    ($(#[$doc:meta])* $kind:ident { $($variant:ident $name:literal $least:literal $most:tt,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum $kind {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl $kind {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|function| function.name().eq_ignore_ascii_case(name))
            }

            pub fn arity(self) -> std::ops::RangeInclusive<usize> {
                match self {
                    $(Self::$variant => $least..=$most,)*
                }
            }
        }
    };
}

const MANY: usize = usize::MAX;

functions! {
    /// It gives one value for each row. Operators are among them.
    Function {
        And "all_of" 0 MANY,
        Or "any_of" 0 MANY,
        Not "not" 1 1,
        Is "=" 2 2,
        IsNot "!=" 2 2,
        Below "<" 2 2,
        AtMost "<=" 2 2,
        Above ">" 2 2,
        AtLeast ">=" 2 2,
        In "in" 1 MANY,
        Like "like" 2 2,
        Glob "glob" 2 2,
        Matches "matches" 2 2,
        Contains "contains" 2 2,
        StartsWith "starts_with" 2 2,
        EndsWith "ends_with" 2 2,
        Plus "+" 2 2,
        Minus "-" 2 2,
        Times "*" 2 2,
        Over "/" 2 2,
        Remainder "%" 2 2,
        Abs "abs" 1 1,
        Round "round" 1 2,
        Floor "floor" 1 1,
        Ceiling "ceil" 1 1,
        Number "number" 1 1,
        Concat "concat" 1 MANY,
        Lower "lower" 1 1,
        Upper "upper" 1 1,
        Trim "trim" 1 1,
        Length "length" 1 1,
        Substring "substr" 2 3,
        Position "instr" 2 2,
        Replace "replace" 3 3,
        Pad "lpad" 3 3,
        Extract "regexp_extract" 2 2,
        ReplaceMatches "regexp_replace" 3 3,
        Year "year" 1 1,
        Quarter "quarter" 1 1,
        Month "month" 1 1,
        Day "day" 1 1,
        Weekday "weekday" 1 1,
        FormatDate "strftime" 2 2,
        AddMonths "add_months" 2 2,
        Today "today" 0 0,
        Coalesce "coalesce" 1 MANY,
        NullIf "nullif" 2 2,
    }
}

functions! {
    /// It gives one value for a group of rows or, over a window, for each row among its neighbours.
    Aggregate {
        Count "count" 0 1,
        Sum "sum" 1 1,
        Average "avg" 1 1,
        Minimum "min" 1 1,
        Maximum "max" 1 1,
        Median "median" 1 1,
        List "list" 1 1,
        Share "share" 1 1,
        RowNumber "row_number" 0 0,
        Rank "rank" 0 0,
        DenseRank "dense_rank" 0 0,
    }
}

impl Aggregate {
    /// As a column's name has it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Average => "average",
            Self::Minimum => "minimum",
            Self::Maximum => "maximum",
            other => other.name(),
        }
    }

    /// What the column is called that the measure named `word` gives: "count", "sum of size".
    pub fn result_name(word: &str, field: Option<&str>) -> String {
        field.map_or(word.to_owned(), |field| format!("{word} of {field}"))
    }

    /// It compares each row or group with the others, so it always has a window.
    pub fn needs_a_window(self) -> bool {
        matches!(self, Self::Share | Self::RowNumber | Self::Rank | Self::DenseRank)
    }
}
