//! Making complex numbers, and taking them apart.

use crate::eval::{Builtin, Call};
use crate::library::language::conversion::converted;
use crate::system::memory::room_for;
use crate::value::elementwise::map;
use crate::value::{Complex, Element, Kind, Result, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "complex(length.out = 0L, real = numeric(), imaginary = numeric(), modulus = 1, \
         argument = 0)",
        construct,
    )
    .help("Complex numbers, from their real and imaginary parts or their modulus and argument.")
    .example("complex(real = 1:2, imaginary = -1)"),
    Builtin::new("as.complex(x = NULL, ...)", |call| {
        let x = call.take("x")?;
        converted(call, x, Kind::Complex)
    })
    .dispatching()
    .help("Converts to complex numbers.")
    .example("sqrt(as.complex(-1))"),
    Builtin::new("Re(z)", |call| part(call, |z| z.re))
        .in_group("Complex")
        .help("The real part.")
        .example("Re(3 + 4i)"),
    Builtin::new("Im(z)", |call| part(call, |z| z.im))
        .in_group("Complex")
        .help("The imaginary part.")
        .example("Im(3 + 4i)"),
    Builtin::new("Mod(z)", |call| part(call, Complex::norm))
        .in_group("Complex")
        .help("The modulus: the distance from zero.")
        .example("Mod(3 + 4i)"),
    Builtin::new("Arg(z)", |call| part(call, Complex::arg))
        .in_group("Complex")
        .help("The angle from the positive real axis, in radians.")
        .example("Arg(1i)"),
    Builtin::new("Conj(z)", |call| match call.value("z")? {
        Value::Complexes(z) => each_complex(&z, |z| z.conj()),
        _ => part(call, |z| z.re),
    })
    .in_group("Complex")
    .help("The conjugate, whose imaginary part has the other sign.")
    .example("Conj(3 + 4i)"),
];

fn construct(call: &mut Call) -> Result<Value> {
    let is_polar = call.supplied("modulus") | call.supplied("argument");
    let is_cartesian = call.supplied("real") | call.supplied("imaginary");
    if is_polar && is_cartesian {
        bail!("give either 'real' and 'imaginary', or 'modulus' and 'argument'");
    }
    let names = if is_polar { ["modulus", "argument"] } else { ["real", "imaginary"] };
    let first: Vector<f64> = call.arg(names[0])?;
    let second: Vector<f64> = call.arg(names[1])?;
    let length = first.len().max(second.len()).max(call.arg("length.out")?);
    room_for::<Complex>(length)?;
    let at = |parts: &Vector<f64>, i| if parts.is_empty() { 0.0 } else { parts.cycled(i) };
    let join = if is_polar { Complex::from_polar } else { Complex::new };
    Ok((0..length).map(|i| join(at(&first, i), at(&second, i))).collect())
}

/// `f` of each element, with the attributes of `z`.
pub fn each_complex<T>(z: &Vector<Complex>, f: fn(Complex) -> T) -> Result<Value>
where
    T: Element + Copy + Send + Sync,
{
    Ok(Value::from(map(z, f)?).with_attributes(z.attributes().clone()))
}

fn part(call: &mut Call, read: fn(Complex) -> f64) -> Result<Value> {
    let z = call.value("z")?;
    if !z.is_number_like() && z.kind() != Kind::Complex {
        bail!("non-numeric argument to function");
    }
    each_complex(&z.into_vector()?, read)
}

/// Runs a built-in that treats real and imaginary parts alike, as `sum` and `round` do, on each in
/// turn. Gives `None` if no argument is complex.
pub fn part_by_part(call: &mut Call) -> Result<Option<Value>> {
    if !call.has_argument_of_kind(Kind::Complex) {
        return Ok(None);
    }
    // For `na.rm` to drop a number whole, both its parts must be missing.
    let parts: [fn(Complex) -> f64; 2] = if call.has_parameter("na.rm") {
        [
            |z| if z.im.is_nan() && !z.re.is_nan() { z.im } else { z.re },
            |z| if z.re.is_nan() { z.re } else { z.im },
        ]
    } else {
        [|z| z.re, |z| z.im]
    };
    let mut on_part = |read: fn(Complex) -> f64| {
        let mut arguments = call.all_args().to_vec();
        let is_summed = call.has_parameter("na.rm") && !call.has_parameter("x");
        for (position, argument) in arguments.iter_mut().enumerate() {
            let is_data = position == 0 || is_summed && argument.name.is_none();
            if is_data || argument.value.kind() == Kind::Complex {
                argument.value = each_complex(&argument.value.coerce()?, read)?;
            }
        }
        call.invoke(call.name(), arguments)
    };
    let (re, im) = (on_part(parts[0])?, on_part(parts[1])?);
    let joined = call.invoke("complex", args!["real" => &re, "imaginary" => im])?;
    Ok(Some(joined.with_attributes(re.attributes().clone())))
}
