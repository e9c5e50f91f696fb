//! For each code, how to mend its fault, and an example before and after.

use pagegate_contract::DiagnosticCode::{self, *};

#[rustfmt::skip]
pub(super) fn of(code: DiagnosticCode) -> (&'static str, Option<[&'static str; 2]>) {
    match code {
        JsUnexpectedToken => (
            "Look just before the place for a missing operator, comma, quote or bracket.",
            Some(["const total = price tax;", "const total = price + tax;"]),
        ),
        JsUnexpectedEnd => (
            "Write the rest of the statement.",
            Some(["const total = price +", "const total = price + tax;"]),
        ),
        JsUnterminatedString => (
            "Close the string on its own line, with the quote that opened it.",
            Some(["const state = 'ready;", "const state = 'ready';"]),
        ),
        JsUnterminatedTemplate => (
            "Close the template with a backtick.",
            Some(["const label = `Total: ${price};", "const label = `Total: ${price}`;"]),
        ),
        JsUnterminatedComment => (
            "End the comment with `*/`.",
            Some(["/* The sum.\nconst total = price;", "/* The sum. */\nconst total = price;"]),
        ),
        JsUnterminatedRegex => (
            "End the pattern with `/`, on its own line.",
            Some(["const digits = /[0-9]+;", "const digits = /[0-9]+/;"]),
        ),
        JsUnbalancedBracket => (
            "Close the bracket where its group ends, or remove the spare one. If lines were lost, write them again.",
            Some(["const total = (price + tax;", "const total = (price + tax);"]),
        ),
        JsInvalidCharacter => (
            "Use straight quotes and ASCII punctuation outside strings and comments.",
            Some(["const state = “ready”;", "const state = \"ready\";"]),
        ),
        JsInvalidRegex => (
            "Put a backslash before a bracket or a quantifier that stands for itself.",
            Some(["const open = /(/;", "const open = /\\(/;"]),
        ),
        JsRedeclared => (
            "Assign without declaring again, or rename one of the two. A page's classic scripts share one scope.",
            Some(["let total = 1;\nlet total = 2;", "let total = 1;\ntotal = 2;"]),
        ),
        JsModuleSyntax => (
            "Make the script a module, or mark the function around an `await` as `async`.",
            Some(["<script>export const total = 1;</script>", "<script type=\"module\">export const total = 1;</script>"]),
        ),
        JsUnsupportedSyntax => (
            "Write plain JavaScript, or load a compiler for the script.",
            Some(["const total: number = 1;", "const total = 1;"]),
        ),
        JsEarlyError => (
            "The message names the rule.",
            Some(["const bell = -price ** 2;", "const bell = -(price ** 2);"]),
        ),
        JsEndTagInScript => (
            "Write the tag as `<\\/script>`.",
            Some(["const tag = '</script>';", "const tag = '<\\/script>';"]),
        ),
        JsMarkupInScript => (
            "Put markup in a string, or end the script before it.",
            Some(["const row = <b>Total</b>;", "const row = '<b>Total</b>';"]),
        ),
        JsMarkdownFence => (
            "Remove the fence's lines.",
            Some(["```js\nconst total = 1;\n```", "const total = 1;"]),
        ),
        JsTemplateSyntax => (
            "Write the value itself, and each brace once.",
            Some(["const rows = {{ROWS}};", "const rows = [];"]),
        ),
        JsInvalidImportMap => (
            "Write strict JSON: double quotes, no comments and no trailing comma.",
            Some(["<script type=\"importmap\">{\"imports\": {},}</script>", "<script type=\"importmap\">{\"imports\": {}}</script>"]),
        ),
        JsTooComplex => (
            "Flatten the code, or put deeply nested data in a string for `JSON.parse`.",
            None,
        ),
        JsCheckerError => (
            "The page may work. Check it with more memory, and report the fault if it stays.",
            None,
        ),
        HtmlEmptyPage => (
            "Write the page into the file.",
            Some(["", "<p>Hello</p>"]),
        ),
        HtmlCutOff => (
            "Write the rest of the page. Closing what is open would only hide the loss.",
            Some(["<p>Hello</p><a href=\"/ab", "<p>Hello</p><a href=\"/about\">About</a>"]),
        ),
        HtmlUnclosedScript => (
            "End the script with a plain `</script>`.",
            Some(["<script>const total = 1;\n</body></html>", "<script>const total = 1;</script>\n</body></html>"]),
        ),
        HtmlUnclosedElement => (
            "Put the element's end tag where its text ends.",
            Some(["<style>p { margin: 0 }\n<body><p>Hello</p></body>", "<style>p { margin: 0 }</style>\n<body><p>Hello</p></body>"]),
        ),
        HtmlNotAPage => (
            "Write the page itself into the file, with no layer of escaping.",
            Some(["&lt;p&gt;Hello&lt;/p&gt;", "<p>Hello</p>"]),
        ),
        HtmlStrayText => (
            "Remove all that is not the page.",
            Some(["Here is your page.\n<!doctype html><p>Hello</p>", "<!doctype html><p>Hello</p>"]),
        ),
        HtmlLostStart => (
            "Write the page again from its doctype on.",
            Some(["margin: 0 }</style><p>Hello</p>", "<style>p { margin: 0 }</style><p>Hello</p>"]),
        ),
        HtmlNoPageInReply => (
            "Ask again for the whole page, in one fenced block of HTML.",
            None,
        ),
        HtmlRivalPages => (
            "Ask again for one version of each file, and for the page to be named index.html.",
            None,
        ),
        HtmlTooComplex => (
            "Close the elements that are left open.",
            None,
        ),
        LoadUnresolvedImport => (
            "Give the name an address in an import map, or import the address itself.",
            Some(["<script type=\"module\">import 'three';</script>", "<script type=\"module\">import 'https://esm.sh/three';</script>"]),
        ),
        LoadMissingFile => (
            "Write the file, or correct the address.",
            Some(["<script src=\"carts.js\"></script>", "<script type=\"module\" src=\"cart.js\"></script>"]),
        ),
        LoadMissingExport => (
            "Export the name, or correct the import.",
            Some(["<script type=\"module\">import { sum } from './cart.js';</script>", "<script type=\"module\">import { total } from './cart.js';</script>"]),
        ),
        LoadModuleAsScript => (
            "Import the file from a module.",
            Some(["<script src=\"https://unpkg.com/three@0.160.0/build/three.module.js\"></script>", "<script type=\"module\">import 'https://unpkg.com/three@0.160.0/build/three.module.js';</script>"]),
        ),
        LoadNoBabel => (
            "Load Babel, or write plain JavaScript.",
            Some(["<script type=\"text/babel\">const total = 1;</script>", "<script>const total = 1;</script>"]),
        ),
        LoadHandlerNotDefined => (
            "Make the function a global, or add the listener in the code that has it.",
            Some(["<button onclick=\"save()\">Save</button>\n<script type=\"module\">function save() {}</script>", "<button onclick=\"save()\">Save</button>\n<script>function save() {}</script>"]),
        ),
        LoadNotDefined => (
            "Declare the name, correct it, or load its library first. List a host's names under `globals` in pagegate.toml.",
            Some(["function drawTable() {}\ndrawTabel();", "function drawTable() {}\ndrawTable();"]),
        ),
        LoadBeforeInitialization => (
            "Move the declaration above its first use.",
            Some(["new Cart();\nclass Cart {}", "class Cart {}\nnew Cart();"]),
        ),
        LoadConstantAssigned => (
            "Declare the name with `let`.",
            Some(["const total = 0;\ntotal += price;", "let total = 0;\ntotal += price;"]),
        ),
        LoadMissingElement => (
            "Correct the id, or run the code after the element is parsed.",
            Some(["<script>document.getElementById('out').hidden = true;</script>\n<p id=\"out\"></p>", "<p id=\"out\"></p>\n<script>document.getElementById('out').hidden = true;</script>"]),
        ),
        LoadNotAssigned => (
            "Give it its value first, or test for it.",
            Some(["let rows;\nrows.push(price);", "let rows = [];\nrows.push(price);"]),
        ),
        LoadNotAFunction => (
            "Write the method, correct its name, or load a version of the library that has it.",
            Some(["const cart = { add() {} };\ncart.put();", "const cart = { add() {} };\ncart.add();"]),
        ),
        LoadLibraryMisuse => (
            "The hint says what the library needs.",
            Some(["<script src=\"https://unpkg.com/p5@1.9.0/lib/p5.js\"></script>\n<script>function setup() { fill('#00f', 128); }</script>", "<script src=\"https://unpkg.com/p5@1.9.0/lib/p5.js\"></script>\n<script>function setup() { fill('#0000ff80'); }</script>"]),
        ),
        LoadUndeclaredName => (
            "Declare the name, or correct it. List a host's names under `globals` in pagegate.toml.",
            Some(["onclick = () => alert(prize);", "onclick = () => alert(price);"]),
        ),
        LoadUnseenFile => (
            "If nothing supplies the file, write it or correct the address.",
            Some(["<script type=\"module\" src=\"dist/cart.js\"></script>", "<script type=\"module\" src=\"cart.js\"></script>"]),
        ),
        LoadDeadAddress => (
            "Use a version that has the file, or remove the tag.",
            Some(["<script src=\"https://unpkg.com/three@0.170.0/build/three.min.js\"></script>", "<script src=\"https://unpkg.com/three@0.160.0/build/three.min.js\"></script>"]),
        ),
        BrowserUncaughtError => (
            "Mend the code at the place. The labels show the calls that led there.",
            Some(["const rows = JSON.parse('[]');\nrows[rows.length - 1].total = 1;", "const rows = JSON.parse('[{}]');\nrows[rows.length - 1].total = 1;"]),
        ),
        BrowserScriptNotLoaded => (
            "Correct the address, write the file, or remove an `integrity` attribute that does not match.",
            Some(["<script type=\"module\" src=\"cart.js\" integrity=\"sha256-AAAA\"></script>", "<script type=\"module\" src=\"cart.js\"></script>"]),
        ),
        BrowserShaderError => (
            "Mend the line that the compiler names. GLSL turns no integer into a float by itself.",
            Some([
                "const gl = new OffscreenCanvas(1, 1).getContext('webgl'), shader = gl.createShader(gl.VERTEX_SHADER);\ngl.shaderSource(shader, 'void main() { gl_PointSize = 1; }');\ngl.compileShader(shader);",
                "const gl = new OffscreenCanvas(1, 1).getContext('webgl'), shader = gl.createShader(gl.VERTEX_SHADER);\ngl.shaderSource(shader, 'void main() { gl_PointSize = 1.0; }');\ngl.compileShader(shader);",
            ]),
        ),
        BrowserHang => (
            "Look for a loop that never ends, at the place or in its callers. Spread long work over several frames.",
            Some(["for (let row = 0; row < 9; row--) {}", "for (let row = 0; row < 9; row++) {}"]),
        ),
        BrowserCrash => (
            "Look for a list or a buffer that grows without end.",
            Some(["const tiles = [];\nwhile (tiles) tiles.push(new Uint8Array(1e7).fill(1));", "const tiles = [];\nwhile (tiles.length < 4) tiles.push(new Uint8Array(1e7).fill(1));"]),
        ),
        BrowserConsoleError => (
            "Mend what the page complains of. A `catch` that only logs often hides a dead page.",
            Some(["try { JSON.parse('{'); } catch (error) { console.error(error); }", "try { JSON.parse('{}'); } catch (error) { console.error(error); }"]),
        ),
        BrowserBlankPage => (
            "See that something calls the code that draws, and that nothing hides the result.",
            Some(["<p hidden>Total</p>", "<p>Total</p>"]),
        ),
        BrowserInconclusive => (
            "The page may work. Keep the file in the project, or load it from one of `browser.cdns`, to have all of it judged.",
            Some(["<script type=\"module\" src=\"https://shop.example/cart.js\"></script>", "<script type=\"module\" src=\"cart.js\"></script>"]),
        ),
        BrowserUnavailable => (
            "The page may work. The message says how to get a browser, or what stopped it.",
            None,
        ),
        FileTooMany => (
            "Raise `limits.max_files` in pagegate.toml.",
            None,
        ),
        FileTooLarge => (
            "Raise `limits.max_file_bytes` in pagegate.toml, or move embedded data into files of its own.",
            None,
        ),
        FileTotalTooLarge => (
            "Raise `limits.max_total_bytes` in pagegate.toml.",
            None,
        ),
        FileUnreadable => (
            "Make it a regular file that can be read.",
            None,
        ),
        FileNotChecked => (
            "The page may work. The message names the cause.",
            None,
        ),
        FileNotCommitted => (
            "The file is as it was. Remove the cause that the message names, and repair it again.",
            None,
        ),
        PathOutsideProject => (
            "Move the file into the project, or name a wider one with `--root`.",
            None,
        ),
    }
}
