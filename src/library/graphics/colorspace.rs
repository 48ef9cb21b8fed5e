//! Stand-ins for the two compiled routines under the palettes of the package colorspace.

use crate::bail;
use crate::eval::{Builtin, Call};
use crate::plot::colour::Colour;
use crate::value::{Matrix, Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(".colorspace.as_sRGB(colours, space, white)", intensities).inert(&["white"]),
    Builtin::new(".colorspace.sRGB_to_RColor(colours, fixup)", codes),
];

fn rows(call: &mut Call) -> Result<Vec<[f64; 3]>> {
    let matrix: Matrix = call.arg("colours")?;
    let [first, second, third] = matrix.each_column().collect::<Vec<_>>()[..] else {
        bail!("a colour has three coordinates");
    };
    Ok((0..first.len()).map(|i| [first[i], second[i], third[i]]).collect())
}

fn intensities(call: &mut Call) -> Result<Value> {
    let convert: fn([f64; 3]) -> [f64; 3] = match call.arg::<String>("space")?.as_str() {
        "sRGB" => |same| same,
        "polarLUV" => |[luminance, chroma, hue]| Colour::hcl_intensities(hue, chroma, luminance),
        other => bail!("betahat cannot convert colorspace's {other} colours"),
    };
    let colours: Vec<_> = rows(call)?.into_iter().map(convert).collect();
    let columns: Vec<f64> =
        (0..3).flat_map(|j| colours.iter().map(move |colour| colour[j])).collect();
    Ok(Matrix::new(columns, colours.len(), 3).into())
}

/// A colour that no screen can show is NA, unless it is to be fixed.
fn codes(call: &mut Call) -> Result<Value> {
    let is_fixed: bool = call.arg("fixup")?;
    let is_usable = |x: &f64| x.is_finite() && (is_fixed || (-0.5..255.5).contains(&(255.0 * x)));
    let code = |rgb: [f64; 3]| rgb.iter().all(is_usable).then(|| Colour::from_rgb(rgb).code(false));
    Ok(Value::texts(rows(call)?.into_iter().map(code)))
}
