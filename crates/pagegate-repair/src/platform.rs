//! What the language and the browser provide, as far as evidence needs it. Argument counts are
//! those of the ECMAScript, DOM and Canvas specifications, widened where popular libraries have
//! a method of the same name.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use oxc_ast::ast::Expression;

const ANY: usize = usize::MAX;

/// What an expression plainly evaluates to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Value {
    Number,
    Text,
    Boolean,
    Array,
    Object,
    Function,
    /// The result of a function that returns nothing.
    Nothing,
}

pub(crate) struct Function {
    pub(crate) arguments: RangeInclusive<usize>,
    pub(crate) result: Option<Value>,
    pub(crate) takes_numbers: bool,
    /// It is named through its owner, as `Math.abs` is, so a script's own method cannot be meant.
    pub(crate) has_fixed_owner: bool,
}

/// The platform function that `callee` names.
pub(crate) fn function(callee: &Expression<'_>) -> Option<Function> {
    match callee.without_parentheses() {
        Expression::Identifier(name) => global_function(&name.name),
        Expression::StaticMemberExpression(member) => {
            let owner = if let Expression::Identifier(owner) = &member.object {
                owner.name.as_str()
            } else {
                ""
            };
            let owned = static_method(owner, &member.property.name)
                .map(|function| Function { has_fixed_owner: true, ..function });
            // Libraries keep their own `map`, `join` and so on under capitalised or one-sign names.
            let is_library = owner.starts_with(|first: char| first.is_ascii_uppercase())
                && owner.contains(char::is_lowercase)
                || matches!(owner, "_" | "$" | "d3");
            owned.or_else(|| method(&member.property.name).filter(|_| !is_library))
        }
        _ => None,
    }
}

fn takes(arguments: RangeInclusive<usize>, result: Option<Value>) -> Function {
    Function { arguments, result, takes_numbers: false, has_fixed_owner: false }
}

fn takes_numbers(arguments: RangeInclusive<usize>, result: Option<Value>) -> Function {
    Function { takes_numbers: true, ..takes(arguments, result) }
}

fn global_function(name: &str) -> Option<Function> {
    Some(match name {
        "parseInt" => takes_numbers(1..=2, Some(Value::Number)),
        "parseFloat" => takes_numbers(1..=1, Some(Value::Number)),
        "Number" => takes(1..=1, Some(Value::Number)),
        "String" | "encodeURIComponent" | "decodeURIComponent" | "btoa" | "atob" => {
            takes(1..=1, Some(Value::Text))
        }
        "isNaN" | "isFinite" => takes_numbers(1..=1, Some(Value::Boolean)),
        "setTimeout" | "setInterval" => takes(2..=ANY, Some(Value::Number)),
        "requestAnimationFrame" => takes(1..=1, Some(Value::Number)),
        "clearTimeout" | "clearInterval" | "cancelAnimationFrame" => {
            takes(1..=1, Some(Value::Nothing))
        }
        "fetch" => takes(1..=2, None),
        "useState" | "useRef" => takes(0..=1, None),
        "useEffect" | "useCallback" | "useMemo" => takes(1..=2, None),
        _ => return None,
    })
}

#[rustfmt::skip]
fn static_method(owner: &str, name: &str) -> Option<Function> {
    let number = Some(Value::Number);
    Some(match (owner, name) {
        ("Math", "random") | ("Date" | "performance", "now") => takes(0..=0, number),
        ("Math", "min" | "max" | "hypot") => takes_numbers(2..=ANY, number),
        ("Math", "pow" | "atan2" | "imul") => takes_numbers(2..=2, number),
        ("Math", "abs" | "floor" | "ceil" | "round" | "trunc" | "sign" | "sqrt" | "cbrt" | "exp" | "log" | "log2"
            | "log10" | "sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "tanh") => takes_numbers(1..=1, number),
        ("JSON", "parse") => takes(1..=2, None),
        ("JSON", "stringify") => takes(1..=3, Some(Value::Text)),
        ("Object", "keys" | "values" | "entries") => takes(1..=1, Some(Value::Array)),
        ("Array", "from") => takes(1..=3, Some(Value::Array)),
        ("Array", "isArray") | ("Number", "isFinite" | "isInteger" | "isNaN") => takes(1..=1, Some(Value::Boolean)),
        ("console", "log" | "warn" | "error" | "info") => takes(0..=ANY, Some(Value::Nothing)),
        ("document", "createElement") => takes(1..=2, None),
        ("localStorage" | "sessionStorage", "getItem") => takes(1..=1, Some(Value::Text)),
        ("localStorage" | "sessionStorage", "setItem") => takes(2..=2, Some(Value::Nothing)),
        _ => return None,
    })
}

#[rustfmt::skip]
fn method(name: &str) -> Option<Function> {
    let (text, nothing) = (Some(Value::Text), Some(Value::Nothing));
    Some(match name {
        "getElementById" | "querySelector" | "querySelectorAll" | "closest" | "appendChild" | "removeChild"
            | "getAttribute" => takes(1..=1, None),
        "addEventListener" | "removeEventListener" => takes(2..=3, nothing),
        "setAttribute" => takes(2..=2, None),
        "getBoundingClientRect" | "pop" | "shift" => takes(0..=0, None),
        "preventDefault" | "stopPropagation" | "beginPath" => takes(0..=0, nothing),
        "getContext" | "then" => takes(1..=2, None),
        "forEach" => takes(1..=2, nothing),
        "map" | "filter" | "flatMap" | "find" | "reduce" => takes(1..=2, None),
        "some" | "every" | "includes" | "startsWith" | "endsWith" => takes(1..=2, Some(Value::Boolean)),
        "indexOf" | "lastIndexOf" | "findIndex" => takes(1..=2, Some(Value::Number)),
        "push" | "unshift" | "splice" => takes(1..=ANY, None),
        "slice" => takes_numbers(0..=3, None),
        "substring" | "substr" => takes_numbers(1..=2, text),
        "split" => takes(1..=2, Some(Value::Array)),
        "toUpperCase" | "toLowerCase" | "trim" | "toISOString" => takes(0..=0, text),
        "toFixed" | "toString" => takes_numbers(0..=1, text),
        "padStart" | "padEnd" => takes(1..=2, text),
        "charAt" | "repeat" => takes_numbers(1..=1, text),
        "getTime" | "getFullYear" | "getMonth" | "getDate" | "getDay" | "getHours" | "getMinutes" | "getSeconds" => takes(0..=0, Some(Value::Number)),
        "charCodeAt" => takes_numbers(0..=1, Some(Value::Number)),
        "replaceAll" => takes(2..=2, text),
        "fillRect" | "strokeRect" | "clearRect" => takes_numbers(4..=4, None),
        "lineTo" => takes_numbers(2..=2, None),
        "quadraticCurveTo" | "createLinearGradient" => takes_numbers(4..=4, None),
        "bezierCurveTo" | "createRadialGradient" => takes_numbers(6..=6, None),
        "fillText" | "strokeText" => takes(3..=4, nothing),
        "addColorStop" | "setValueAtTime" | "linearRampToValueAtTime" | "exponentialRampToValueAtTime" => takes(2..=2, None),
        _ => return None,
    })
}

const NUMBER_MEMBERS: &str = "toFixed toString toPrecision toExponential toLocaleString valueOf";
const TEXT_MEMBERS: &str = "at charAt charCodeAt codePointAt concat endsWith includes indexOf lastIndexOf length \
    localeCompare match matchAll normalize padEnd padStart repeat replace replaceAll search slice split startsWith \
    substr substring toLocaleLowerCase toLocaleUpperCase toLowerCase toString toUpperCase trim trimEnd trimLeft \
    trimRight trimStart valueOf";
const ARRAY_MEMBERS: &str = "at concat copyWithin entries every fill filter find findIndex findLast findLastIndex flat \
    flatMap forEach includes indexOf join keys lastIndexOf length map pop push reduce reduceRight reverse shift slice \
    some sort splice toReversed toSorted toSpliced toString unshift values with";
const FUNCTION_MEMBERS: &str = "apply bind call toString";

pub(crate) const VECTOR_TYPES: [&str; 6] =
    ["THREE", "BABYLON", "Vector2", "Vector3", "Vec2", "Vec3"];

/// Globals and properties that hold data on every platform object that has them.
const DATA: &str = "undefined NaN Infinity window document Math JSON innerWidth innerHeight devicePixelRatio PI length \
    currentTime clientX clientY clientWidth clientHeight offsetWidth offsetHeight textContent innerHTML innerText \
    className classList dataset checked body message destination domElement deltaY current";

/// Other names that a script uses without declaring them, and often only once.
const OTHER_NAMES: &str = "Array Audio AudioContext Blob Boolean Date Error Event File FileReader Float32Array Image \
    Map Number Object Promise Proxy React ReactDOM RegExp Set String Symbol THREE URL URLSearchParams Uint8Array \
    WebSocket Worker abs add addColorStop addEventListener alert all append appendChild arc assign async atan2 beginPath \
    blur catch ceil clear clearInterval clearRect clearTimeout click clone close closePath closest confirm connect \
    console contains copy cos createElement createGain createObjectURL createOscillator createRoot crypto delete \
    drawImage ellipse encodeURIComponent error event exp fetch fillRect fillText finally floor focus from get \
    getAttribute getBoundingClientRect getContext getElementById getItem has history hypot isArray isNaN json \
    lineTo localStorage location log max min moveTo navigator now of open parse parseFloat parseInt performance play \
    pow preventDefault prompt querySelector querySelectorAll random rect remove removeChild removeEventListener \
    removeItem render requestAnimationFrame resolve restore resume rotate round save scale sessionStorage set \
    setAttribute setInterval setItem setTimeout sign sin sqrt start stop stopPropagation stringify stroke strokeRect \
    test then toggle translate useCallback useEffect useMemo useRef useState warn writeText";

fn lists(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|listed| listed == word)
}

pub(crate) fn has_member(value: Value, name: &str) -> bool {
    match value {
        Value::Number => lists(NUMBER_MEMBERS, name),
        Value::Text => lists(TEXT_MEMBERS, name),
        Value::Array => lists(ARRAY_MEMBERS, name),
        Value::Function => lists(FUNCTION_MEMBERS, name),
        Value::Boolean => name == "toString",
        Value::Object | Value::Nothing => false,
    }
}

pub(crate) fn is_data(name: &str) -> bool {
    lists(DATA, name)
}

/// Reading such a property as a statement is the idiom for restarting an animation.
pub(crate) fn forces_layout(property: &str) -> bool {
    ["offset", "client", "scroll"].iter().any(|prefix| property.starts_with(prefix))
}

/// Whether `word` is a common global, method or property of the platform.
pub(crate) fn knows(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let lists =
            [NUMBER_MEMBERS, TEXT_MEMBERS, ARRAY_MEMBERS, FUNCTION_MEMBERS, DATA, OTHER_NAMES];
        lists.into_iter().flat_map(str::split_ascii_whitespace).collect()
    });
    WORDS.contains(word)
}

/// Whether `tag` is one of the template tags that pages use.
pub(crate) fn is_template_tag(tag: &Expression<'_>) -> bool {
    match tag {
        Expression::Identifier(name) => {
            lists("html css svg glsl gql sql md dedent keyframes", &name.name)
        }
        Expression::StaticMemberExpression(member) => {
            member.property.name == "raw" || member.object.is_specific_id("styled")
        }
        _ => false,
    }
}
