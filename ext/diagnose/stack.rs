//! The JavaScript stack of the current thread, read with no help from JavaScript.

use std::fmt;
use std::path::PathBuf;

use deno_core::url::Url;
use deno_core::v8;

/// Enough to get past the runtime's own frames, which are left out.
const MAX_FRAMES: usize = 64;

pub struct Frame {
    function: String,
    file: String,
    /// From 1, in the file as it was written.
    line: u32,
    column: u32,
}

/// The path of the script that V8 knows by `name`, or else that name.
pub fn path_of(name: &str) -> String {
    let path = name.starts_with("file:").then(|| Url::parse(name).ok()?.to_file_path().ok()).flatten();
    path.map_or_else(|| name.into(), |path| path.display().to_string())
}

/// `path`, from the working directory if it is inside that.
pub fn shorten(path: &str) -> String {
    let (path, directory) = (PathBuf::from(path), std::env::current_dir().unwrap_or_default());
    path.strip_prefix(directory).unwrap_or(&path).display().to_string()
}

/// The program's own frames, innermost first.
pub fn frames<'a>(scope: &'a v8::PinScope) -> impl Iterator<Item = Frame> + 'a {
    let trace = v8::StackTrace::current_stack_trace(scope, MAX_FRAMES);
    let text = |text: Option<v8::Local<v8::String>>| text.map(|text| text.to_rust_string_lossy(scope));
    (0..trace.map_or(0, |trace| trace.get_frame_count())).filter_map(move |index| {
        let frame = trace?.get_frame(scope, index)?;
        let name = text(frame.get_script_name(scope)).unwrap_or_else(|| "<eval>".into());
        let file = (!name.starts_with("weft:")).then(|| path_of(&name))?;
        let position = [frame.get_line_number(), frame.get_column()].map(|number| (number as u32).saturating_sub(1));
        let (line, column) = weft_loader::source_position(&file, position.into());
        let function = text(frame.get_function_name(scope)).unwrap_or_default();
        Some(Frame { function, file, line: line + 1, column: column + 1 })
    })
}

impl Frame {
    /// `file:line`.
    pub fn site(&self) -> String {
        format!("{}:{}", shorten(&self.file), self.line)
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.function.as_str() {
            "" => write!(f, "at {}:{}", self.site(), self.column),
            function => write!(f, "at {function} ({}:{})", self.site(), self.column),
        }
    }
}
