//! The Brotli format.

use brotli::enc::StandardAlloc;
use brotli::enc::encode::BrotliEncoderParameter as Parameter;
use brotli::enc::encode::{BrotliEncoderOperation as Operation, BrotliEncoderStateStruct};
use brotli::{BrotliDecompressStream, BrotliResult, BrotliState};
use weft_event_loop::blocking::Effort;

use super::engine::{Engine, Failure, Request, Step};

const FLUSH: i32 = 1;
const FINISH: i32 = 2;
/// From this quality on, a step can take a good part of a second.
const SLOW_QUALITY: i32 = 10;

/// Lets `write` fill the start of some new output, and say how much of it.
fn extend<T>(
    step: &mut Step,
    likely: usize,
    room: usize,
    write: impl FnOnce(&mut usize, &mut [u8], &mut usize) -> T,
) -> Result<T, Failure> {
    let filled = step.output.len();
    let space = step.make_space(likely, room)?;
    step.output.resize(filled + space, 0);
    let mut written = 0;
    let result = write(&mut step.consumed, &mut step.output[filled..], &mut written);
    step.output.truncate(filled + written);
    Ok(result)
}

pub struct Encoder(BrotliEncoderStateStruct<StandardAlloc>);

impl Encoder {
    /// `parameters` has the value of each, if it is set, by its number.
    pub fn new(parameters: &[Option<u32>]) -> Option<Self> {
        let known = [
            Parameter::BROTLI_PARAM_MODE,
            Parameter::BROTLI_PARAM_QUALITY,
            Parameter::BROTLI_PARAM_LGWIN,
            Parameter::BROTLI_PARAM_LGBLOCK,
            Parameter::BROTLI_PARAM_DISABLE_LITERAL_CONTEXT_MODELING,
            Parameter::BROTLI_PARAM_SIZE_HINT,
        ];
        let mut state = BrotliEncoderStateStruct::new(StandardAlloc::default());
        let mut given = known.into_iter().zip(parameters).filter_map(|(name, value)| Some((name, (*value)?)));
        given.all(|(name, value)| state.set_parameter(name, value)).then_some(Self(state))
    }
}

impl Engine for Encoder {
    fn fill(&mut self, step: &mut Step, input: &[u8], Request { flush, room, .. }: Request) -> Result<(), Failure> {
        let operation = match flush {
            FLUSH => Operation::BROTLI_OPERATION_FLUSH,
            FINISH => Operation::BROTLI_OPERATION_FINISH,
            _ => Operation::BROTLI_OPERATION_PROCESS,
        };
        while step.output.len() < room {
            let accepted = extend(step, input.len() / 2, room, |consumed, output, written| {
                let (left, space) = (&mut (input.len() - *consumed), &mut output.len());
                self.0.compress_stream(
                    operation,
                    left,
                    input,
                    consumed,
                    space,
                    output,
                    written,
                    &mut None,
                    &mut |_, _, _, _| {},
                )
            })?;
            if !accepted {
                let code = Some("ERR_BROTLI_COMPRESSION_FAILED".into());
                return Err(Failure { errno: -1, message: "Compression failed".into(), code });
            }
            // With its space used up, it may have more to flush than it has made yet.
            let had_space = step.output.len() < step.output.capacity().min(room);
            if had_space && step.consumed == input.len() && !self.0.has_more_output() {
                break;
            }
        }
        Ok(())
    }

    /// Never slight: it gathers input, and a small step may have to compress all of that.
    fn effort(&self, _size: usize) -> Effort {
        if self.0.params.quality < SLOW_QUALITY { Effort::Brief } else { Effort::Lengthy }
    }
}

pub struct Decoder(BrotliState<StandardAlloc, StandardAlloc, StandardAlloc>);

impl Default for Decoder {
    /// It refuses the large-window variant, with which a few bytes could claim a gigabyte.
    fn default() -> Self {
        Self(BrotliState::new_strict(StandardAlloc::default(), StandardAlloc::default(), StandardAlloc::default()))
    }
}

impl Engine for Decoder {
    fn fill(&mut self, step: &mut Step, input: &[u8], Request { flush, room, .. }: Request) -> Result<(), Failure> {
        while step.output.len() < room {
            let result = extend(step, input.len().saturating_mul(4), room, |consumed, output, written| {
                let (left, space) = (&mut (input.len() - *consumed), &mut output.len());
                BrotliDecompressStream(left, consumed, input, space, written, output, &mut 0, &mut self.0)
            })?;
            let had_space = step.output.len() < step.output.capacity().min(room);
            match result {
                BrotliResult::ResultFailure => {
                    let code = format!("ERR_{:?}", self.0.error_code).replace("BROTLI_DECODER", "");
                    let errno = self.0.error_code as i32;
                    return Err(Failure { errno, message: "Decompression failed".into(), code: Some(code) });
                }
                BrotliResult::NeedsMoreInput if had_space && flush == FINISH => return Err(Failure::truncated()),
                BrotliResult::NeedsMoreInput if had_space => break,
                BrotliResult::ResultSuccess => break,
                _ => {}
            }
        }
        Ok(())
    }
}
