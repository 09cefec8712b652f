//! The options that a thread takes from the command line, from `execArgv` and from `NODE_OPTIONS`.

use clap::{Args, Command, FromArgMatches};
use deno_core::serde::Serialize;
use deno_core::{OpDecl, op2, v8};
use weft_base::Exception;

pub const OPS: &[OpDecl] = &[op_parse_flags()];

#[derive(Args, Serialize, Debug, Default)]
#[serde(crate = "deno_core::serde", rename_all = "camelCase")]
pub struct Flags {
    /// Load a CommonJS module first
    #[arg(short, long, value_name = "MODULE")]
    require: Vec<String>,
    /// Load an ES module first
    #[arg(long, value_name = "MODULE")]
    import: Vec<String>,
    /// Match this condition too in "exports" and "imports"
    #[arg(short = 'C', long, value_name = "NAME")]
    conditions: Vec<String>,
    /// How to run --eval or standard input [default: by its syntax]
    #[arg(long, value_name = "TYPE", value_parser = ["module", "commonjs"])]
    input_type: Option<String>,
    /// Define the global function gc()
    #[arg(long, alias = "expose_gc")]
    expose_gc: bool,
    /// Print no warnings
    #[arg(long)]
    no_warnings: bool,
    /// Print no deprecation warnings
    #[arg(long)]
    no_deprecation: bool,
    /// Print the stack of each warning
    #[arg(long)]
    trace_warnings: bool,
    /// What an unhandled rejection does [default: throw]
    #[arg(long, value_name = "MODE", value_parser = ["throw", "strict", "warn", "none"])]
    unhandled_rejections: Option<String>,
    /// Limit the head of an HTTP message [default: 16384]
    #[arg(long, value_name = "BYTES")]
    max_http_header_size: Option<u32>,
    /// Accept HTTP messages that are malformed in ways that allow request smuggling
    #[arg(long)]
    insecure_http_parser: bool,
    /// Which of a host's addresses dns.lookup puts first [default: verbatim]
    #[arg(long, value_name = "ORDER", value_parser = ["verbatim", "ipv4first", "ipv6first"])]
    dns_result_order: Option<String>,
    /// Connect only to the first of a host's addresses
    #[arg(long)]
    no_network_family_autoselection: bool,
    /// How long to wait for one of a host's addresses before trying the next [default: 500]
    #[arg(long, value_name = "MS")]
    network_family_autoselection_attempt_timeout: Option<u32>,
    /// Limit each thread's old generation [default: 4096]
    #[arg(long, alias = "max_old_space_size", value_name = "MIB")]
    pub max_old_space_size: Option<u32>,
}

/// Parses `words` as flags. Throws `ERR_WORKER_INVALID_EXEC_ARGV`, with `complaint` before the cause.
#[op2(reentrant)]
#[serde]
fn op_parse_flags(scope: &mut v8::PinScope, #[serde] words: Vec<String>, #[string] complaint: &str) -> Option<Flags> {
    let command = Flags::augment_args(Command::new("weft").no_binary_name(true).args_override_self(true));
    let parsed = command.try_get_matches_from(words).and_then(|matches| Flags::from_arg_matches(&matches));
    let refuse = |error: clap::Error| {
        let cause =
            error.get(clap::error::ContextKind::InvalidArg).map_or_else(|| error.to_string(), ToString::to_string);
        Exception::coded("Error", "ERR_WORKER_INVALID_EXEC_ARGV", format!("{complaint}: {cause}")).throw(scope);
    };
    parsed.map_err(refuse).ok()
}
