//! What the evidence holds against a reading.
//!
//! The two strengths are what keeps repairs right. Ruling out a rival can let a wrong reading
//! win, so it needs something that practically nobody writes. Doubting the last reading only
//! costs a refusal, so anything unusual will do.

use crate::layer::Layer;

/// A reason against a reading. `Display` gives it as a sentence about that reading.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Objection {
    #[strum(to_string = "it leaves a string holding an unpaired quote")]
    UnpairedQuote,
    #[strum(to_string = "it leaves a placeholder in a plain string")]
    DeadPlaceholder,
    #[strum(to_string = "it turns a concatenation into text")]
    ConcatenationAsText,
    #[strum(to_string = "it ends a string where an attribute's value should open")]
    OpensAttribute,
    #[strum(to_string = "it appends an empty string")]
    EmptyAppend,
    #[strum(to_string = "it turns the rest of a list or a call into text")]
    ListAsText,
    #[strum(to_string = "it turns an expression into text")]
    DataAsText,
    #[strum(to_string = "it turns code into JSX text")]
    CodeAsJsxText,
    #[strum(to_string = "it leaves an unpaired bracket in text beside it")]
    BracketInText,
    #[strum(to_string = "the backslash may be text")]
    BackslashMayBeText,
    #[strum(to_string = "it reads a property that such a value does not have")]
    NoSuchProperty,
    #[strum(to_string = "it takes an element of a number or a function")]
    NoElements,
    #[strum(to_string = "it uses a comparison, an assignment, a list or `Math` as an index")]
    BadIndex,
    #[strum(to_string = "it spreads a number or a function")]
    BadSpread,
    #[strum(to_string = "it computes with a value that is no operand for it")]
    BadOperand,
    #[strum(to_string = "it makes a sign of an operator that has a space on each side")]
    SpacedSign,
    #[strum(to_string = "it tests a constant")]
    ConstantTest,
    #[strum(to_string = "it assigns where a comparison belongs")]
    AssignmentAsTest,
    #[strum(to_string = "it calls something that is no function")]
    NotAFunction,
    #[strum(to_string = "it calls a callback where it is passed")]
    CalledCallback,
    #[strum(to_string = "it gives a function more or fewer arguments than it takes")]
    ArgumentCount,
    #[strum(to_string = "every other call of the function has another number of arguments")]
    UnusualArgumentCount,
    #[strum(to_string = "it gives a comparison or a list where a number belongs")]
    NumberExpected,
    #[strum(to_string = "it makes a template the argument of something that is no tag")]
    NotATag,
    #[strum(to_string = "it leaves a statement that computes a value and drops it")]
    DroppedValue,
    #[strum(to_string = "it leaves code that can never run")]
    Unreachable,
    #[strum(to_string = "it leaves a condition or a loop with nothing to do")]
    EmptyBody,
    #[strum(to_string = "it leaves a `;` that ends no statement")]
    EmptyStatement,
    #[strum(to_string = "it needs an array hole")]
    ArrayHole,
    #[strum(to_string = "it needs a label")]
    Label,
    #[strum(to_string = "it needs a comma operator")]
    CommaOperator,
    #[strum(to_string = "it needs a block that belongs to no statement")]
    BareBlock,
    #[strum(to_string = "it puts brackets around a lone operand")]
    LoneOperand,
    #[strum(to_string = "the list ends with a comma, so an item may be lost too")]
    TrailingComma,
    #[strum(to_string = "it leaves an object with the same key twice")]
    RepeatedKey,
    #[strum(to_string = "it leaves a name that the page has nowhere else")]
    UnknownName,
    #[strum(to_string = "the lines beside it are repeated too")]
    RepeatedLines,
    #[strum(to_string = "it leaves a name outside the scope that declares it")]
    NameOutOfScope,
    #[strum(to_string = "it closes a block before a name that the block declares is used")]
    UnusedName,
    #[strum(to_string = "it ends a function with no result, though a caller uses one")]
    NoResult,
    #[strum(to_string = "the word that it replaces is also a variable")]
    NameInUse,
    #[strum(to_string = "no other object of the script has those keys")]
    NoSuchRecord,
    #[strum(to_string = "the place may take another kind of value")]
    UnsureOfValue,
    #[strum(to_string = "the indentation does not bear it out")]
    AgainstIndentation,
    #[strum(
        to_string = "only indentation could place the brace, and the script's is not consistent"
    )]
    NoIndentation,
    #[strum(to_string = "another bracket is unpaired too")]
    MoreBrackets,
    #[strum(to_string = "the code may have been cut off in the middle of a statement")]
    AbruptEnd,
    #[strum(to_string = "its statement is still not valid")]
    StillBroken,
    #[strum(to_string = "it needs a further fault where another reading needs none")]
    FurtherFault,
    #[strum(to_string = "it leaves words of another language beside it")]
    ForeignCode,
    #[strum(to_string = "it leaves characters nearby that a tool has damaged")]
    LostCharacters,
    #[strum(to_string = "the line breaks just where a tool would wrap it")]
    WrappedLine,
    #[strum(to_string = "it takes another of the page's scripts for text")]
    ScriptAsText,
    #[strum(to_string = "the text is read raw, so a backslash would stay in it")]
    RawText,
    #[strum(to_string = "it leaves text nearby that may be {0} too")]
    Leftovers(Layer),
    #[strum(to_string = "too much of the code is {0} for one repair")]
    LargeLayer(Layer),
}

impl Objection {
    /// Whether it can rule a reading out by its syntax tree, and not by the text of its strings.
    pub(crate) fn is_about_shape(self) -> bool {
        !matches!(self, Self::UnpairedQuote | Self::DeadPlaceholder)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Finding {
    None,
    /// The reading stands against others, but is not committed.
    Doubts(Objection),
    /// The reading is dropped.
    RulesOut(Objection),
}

impl Finding {
    pub(crate) fn or_worse(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, _) | (Self::Doubts(_), Self::RulesOut(_)) => other,
            _ => self,
        }
    }

    /// The objection, if it is strong enough to drop a reading.
    pub(crate) fn ruling(self) -> Option<Objection> {
        if let Self::RulesOut(objection) = self { Some(objection) } else { None }
    }

    /// Rules out an oddity, but only doubts it in a script whose author is seen to write it.
    pub(crate) fn unless_habit(is_habit: bool, objection: Objection) -> Self {
        if is_habit { Self::Doubts(objection) } else { Self::RulesOut(objection) }
    }

    pub(crate) fn rules_out_if(condition: bool, objection: Objection) -> Self {
        if condition { Self::RulesOut(objection) } else { Self::None }
    }

    pub(crate) fn doubts_if(condition: bool, objection: Objection) -> Self {
        if condition { Self::Doubts(objection) } else { Self::None }
    }
}
