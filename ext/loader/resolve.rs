//! From a specifier to a file, by Node's rules.
//!
//! A path that names its file exactly is looked up afresh each time. The rest goes to one resolver
//! for all threads, whose cache is trusted only as long as it leads to a file that exists.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, PoisonError, RwLock};

use deno_core::url::{Position, Url};
use deno_core::{op2, v8};
use oxc_resolver::{ResolveError, ResolveOptions, Resolver};
use weft_base::{Exception, settle};

use crate::file_url::{self, text};

static SHARED: LazyLock<RwLock<Resolver>> = LazyLock::new(RwLock::default);

fn options(kind: &str, mut conditions: Vec<String>, extensions: Vec<String>) -> ResolveOptions {
    conditions.extend(["node", "module-sync", kind].map(String::from));
    ResolveOptions {
        condition_names: conditions,
        extensions,
        builtin_modules: true,
        node_path: false,
        ..ResolveOptions::default()
    }
}

fn search(directory: &Path, specifier: &str, options: ResolveOptions) -> Result<PathBuf, ResolveError> {
    let cached = SHARED.read().unwrap_or_else(PoisonError::into_inner).clone_with_options(options);
    let find = |resolver: &Resolver| resolver.resolve(directory, specifier).map(|found| found.into_path_buf());
    let remembered = find(&cached);
    if remembered.as_ref().is_ok_and(|path| path.is_file()) {
        return remembered;
    }
    let fresh = Resolver::new(cached.options().clone());
    let found = find(&fresh);
    if found != remembered {
        // Clearing the old cache would mislead the threads that are using it.
        *SHARED.write().unwrap_or_else(PoisonError::into_inner) = fresh;
    }
    found
}

fn is_path(specifier: &str) -> bool {
    specifier.starts_with('/') || matches!(specifier.split('/').next(), Some("." | ".."))
}

/// `from` ends the message: it says who asked.
fn explain(error: &ResolveError, specifier: &str, from: &str) -> Exception {
    let (class, code, message) = match error {
        ResolveError::PackagePathNotExported { subpath, package_json_path, .. } => {
            let what = match subpath.as_str() {
                "." => "No \"exports\" main defined".into(),
                _ => format!("Package subpath '{subpath}' is not defined by \"exports\""),
            };
            ("Error", "ERR_PACKAGE_PATH_NOT_EXPORTED", format!("{what} in {}", package_json_path.display()))
        }
        ResolveError::PackageImportNotDefined(..) => ("TypeError", "ERR_PACKAGE_IMPORT_NOT_DEFINED", error.to_string()),
        ResolveError::InvalidPackageTarget(..) => ("Error", "ERR_INVALID_PACKAGE_TARGET", error.to_string()),
        ResolveError::Json(json) => {
            let message = format!("Invalid package config {}: {}", json.path.display(), json.message);
            ("Error", "ERR_INVALID_PACKAGE_CONFIG", message)
        }
        ResolveError::InvalidPackageConfig(_)
        | ResolveError::InvalidPackageConfigDefault(_)
        | ResolveError::InvalidPackageConfigDirectory(_) => ("Error", "ERR_INVALID_PACKAGE_CONFIG", error.to_string()),
        _ => ("TypeError", "ERR_INVALID_MODULE_SPECIFIER", format!("Invalid module \"{specifier}\": {error}")),
    };
    Exception::coded(class, code, message + from)
}

fn resolve_require(specifier: &str, directory: &Path, options: ResolveOptions) -> Result<Option<String>, Exception> {
    let found = if is_path(specifier) {
        let path = file_url::absolute(&directory.join(specifier))?;
        let names_file = !matches!(specifier.rsplit('/').next(), Some("" | "." | ".."));
        if names_file && fs::metadata(&path).is_ok_and(|file| !file.is_dir()) {
            return Ok(Some(text(&fs::canonicalize(&path).unwrap_or(path))));
        }
        // The resolver reads `?` and `#` in a specifier as in a URL, so folders go in the directory.
        match path.parent().zip(path.file_name()).filter(|_| names_file) {
            Some((parent, name)) => search(parent, &format!("./{}", name.display()), options),
            None => search(&path, "./", options),
        }
    } else {
        search(&file_url::absolute(directory)?, specifier, options)
    };
    match found {
        Ok(path) => Ok(Some(text(&path))),
        Err(ResolveError::Builtin { resolved, .. }) if specifier.starts_with('#') => Ok(Some(resolved)),
        Err(ResolveError::NotFound(_) | ResolveError::Builtin { .. } | ResolveError::IOError(_)) => Ok(None),
        Err(error) => Err(explain(&error, specifier, "")),
    }
}

/// The real path that `require` loads for `specifier`, or null. Packages are sought in `modules`.
#[op2(reentrant)]
pub fn op_resolve_require<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    #[string] specifier: &str,
    #[string] directory: &str,
    #[scoped] modules: Vec<String>,
    #[scoped] extensions: Vec<String>,
    #[scoped] conditions: Vec<String>,
) -> v8::Local<'s, v8::Value> {
    let options = ResolveOptions { modules, ..options("require", conditions, extensions) };
    settle(scope, resolve_require(specifier, Path::new(directory), options))
}

struct Import<'a> {
    specifier: &'a str,
    parent: Url,
    /// `import.meta.resolve` also names files that do not exist.
    must_exist: bool,
}

impl Import<'_> {
    fn resolve(&self, conditions: Vec<String>) -> Result<String, Exception> {
        let url = if is_path(self.specifier) {
            self.parent.join(self.specifier).map_err(|_| self.has_no_base())?
        } else if let Ok(url) = Url::parse(self.specifier) {
            url
        } else {
            return self.package(conditions);
        };
        if url.scheme() == "file" { self.file(&url) } else { Ok(url.into()) }
    }

    fn file(&self, url: &Url) -> Result<String, Exception> {
        let path = file_url::to_path(url)?;
        let (code, message) = match fs::canonicalize(&path) {
            Ok(real) if !real.is_dir() => return Ok(file_url::from_path(&real) + &url[Position::AfterPath..]),
            _ if !self.must_exist => return Ok(url.as_str().into()),
            Ok(_) => (
                "ERR_UNSUPPORTED_DIR_IMPORT",
                format!("Directory import '{}' is not supported resolving ES modules", path.display()),
            ),
            Err(_) => ("ERR_MODULE_NOT_FOUND", format!("Cannot find module '{}'", path.display())),
        };
        Err(Exception::coded("Error", code, message + &self.origin()))
    }

    fn package(&self, conditions: Vec<String>) -> Result<String, Exception> {
        let Self { specifier, .. } = *self;
        let directory = self.parent.join(".").map_err(|_| self.has_no_base())?;
        let extensions = [".js", ".json", ".node"].map(String::from).into();
        let options = ResolveOptions { fully_specified: true, ..options("import", conditions, extensions) };
        match search(&file_url::to_path(&directory)?, specifier, options) {
            Ok(path) => {
                let suffix = specifier.find('?').map_or("", |start| &specifier[start..]);
                Ok(file_url::from_path(&path) + suffix)
            }
            Err(ResolveError::Builtin { resolved, .. }) => Ok(resolved),
            Err(ResolveError::NotFound(_) | ResolveError::IOError(_)) => {
                let is_whole = specifier.matches('/').count() == usize::from(specifier.starts_with('@'));
                let what = if is_whole { "package" } else { "module" };
                let message = format!("Cannot find {what} '{specifier}'{}", self.origin());
                Err(Exception::coded("Error", "ERR_MODULE_NOT_FOUND", message))
            }
            Err(error) => Err(explain(&error, specifier, &self.origin())),
        }
    }

    fn origin(&self) -> String {
        let parent = self.parent.to_file_path().map_or_else(|()| self.parent.to_string(), |path| text(&path));
        format!(" imported from {parent}")
    }

    fn has_no_base(&self) -> Exception {
        let Self { specifier, parent, .. } = self;
        let message = format!(
            "Failed to resolve module specifier \"{specifier}\" from \"{parent}\": \
             Invalid relative URL or base scheme is not hierarchical."
        );
        Exception::coded("TypeError", "ERR_UNSUPPORTED_RESOLVE_REQUEST", message)
    }
}

/// The URL that `import` loads for `specifier` in the module at the URL `parent`.
#[op2(reentrant)]
pub fn op_resolve_import<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    #[string] specifier: &str,
    #[string] parent: &str,
    #[scoped] conditions: Vec<String>,
    must_exist: bool,
) -> v8::Local<'s, v8::Value> {
    let url = file_url::parse(parent).and_then(|parent| Import { specifier, parent, must_exist }.resolve(conditions));
    settle(scope, url)
}
