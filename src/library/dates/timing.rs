//! Clocks, for timing code.

use crate::eval::{Builtin, Call};
use crate::system::clock::processor_seconds;
use crate::system::interrupt;
use crate::value::{NA_REAL, Result, Value, Vector};
use crate::{args, bail};
use std::time::{Duration, Instant};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("proc.time()", |call| Ok(process_time(readings(call))))
        .help("Seconds of processor and clock time. Subtract two to time some code.")
        .example("start <- proc.time(); proc.time() - start"),
    Builtin::new("system.time(expr, gcFirst = TRUE)", system_time)
        .lazy()
        .inert(&["gcFirst"])
        .help("Evaluates code, and gives the seconds that it took.")
        .example("system.time(for (i in 1:1000) i^2)"),
    Builtin::new("summary.proc_time(object, ...)", |call| main_times(&call.arg("object")?)),
    Builtin::new("print.proc_time(x, ...)", |call| {
        let args = [args![main_times(&call.arg("x")?)?], call.dots()?].concat();
        call.invoke("print", args)?;
        call.value("x")
    })
    .invisible(),
    Builtin::new("Sys.sleep(time)", sleep)
        .invisible()
        .help("Waits for some seconds.")
        .example("Sys.sleep(0.01)"),
];

/// When the session first looked at the clock.
struct Start(Instant);

impl Default for Start {
    fn default() -> Self {
        Self(Instant::now())
    }
}

/// User, system and elapsed seconds. The first two are NA where the system does not publish them.
fn readings(call: &mut Call) -> [f64; 3] {
    let [user, system] = processor_seconds().unwrap_or([NA_REAL; 2]);
    let elapsed = call.session.state::<Start>().0.elapsed().as_secs_f64();
    [user, system, elapsed]
}

fn process_time([user, system, elapsed]: [f64; 3]) -> Value {
    let names = ["user.self", "sys.self", "elapsed", "user.child", "sys.child"];
    let seconds = [user, system, elapsed, 0.0, 0.0].map(|seconds| (seconds * 1e3).round() / 1e3);
    Value::named(names.into_iter().zip(seconds)).with_class(&["proc_time"])
}

fn main_times(times: &Vector<f64>) -> Result<Value> {
    Ok(Value::named(["user", "system", "elapsed"].into_iter().zip(times.iter().copied())))
}

fn system_time(call: &mut Call) -> Result<Value> {
    let before = readings(call);
    call.optional::<Value>("expr")?;
    let after = readings(call);
    Ok(process_time(std::array::from_fn(|i| after[i] - before[i])))
}

fn sleep(call: &mut Call) -> Result<Value> {
    const BETWEEN_POLLS: f64 = 0.004;
    let (start, seconds) = (Instant::now(), call.arg::<f64>("time")?);
    if seconds.is_nan() || seconds < 0.0 {
        bail!("invalid 'time' value");
    }
    call.session.console.flush()?;
    while let left @ 1e-9.. = seconds - start.elapsed().as_secs_f64() {
        interrupt::poll()?;
        std::thread::sleep(Duration::from_secs_f64(left.min(BETWEEN_POLLS)));
    }
    Ok(Value::Null)
}
