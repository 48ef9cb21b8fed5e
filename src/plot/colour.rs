//! Colours: by name, by hexadecimal code, and from the HSV and HCL spaces.

use std::fmt;

/// The X11 colours, one name and code to a line.
const NAMED: &str = include_str!("colour_names.txt");

/// Red, green, blue and opacity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    const BLACK: Self = Self([0, 0, 0, 255]);
    pub const WHITE: Self = Self([255; 4]);
    pub const TRANSPARENT: Self = Self([255, 255, 255, 0]);

    pub fn named() -> impl Iterator<Item = (&'static str, Self)> {
        NAMED.lines().filter_map(|line| {
            let (name, code) = line.split_once(' ')?;
            Some((name, Self::from_hex(code)?))
        })
    }

    /// A name, in which case and blanks do not matter, or a code such as "#FF000080".
    pub fn parse(text: &str) -> Option<Self> {
        if let Some(code) = text.strip_prefix('#') {
            return Self::from_hex(code);
        }
        match text.to_ascii_lowercase().replace(' ', "").as_str() {
            "black" => Some(Self::BLACK),
            "white" => Some(Self::WHITE),
            "transparent" | "na" => Some(Self::TRANSPARENT),
            name => Self::from_hex(NAMED.split_once(&format!("\n{name} "))?.1.lines().next()?),
        }
    }

    fn from_hex(code: &str) -> Option<Self> {
        let digits: Vec<u8> =
            code.chars().map(|c| Some(c.to_digit(16)? as u8)).collect::<Option<_>>()?;
        let per_channel = match digits.len() {
            3 | 4 => 1,
            6 | 8 => 2,
            _ => return None,
        };
        let mut channels = [255; 4];
        for (channel, digits) in channels.iter_mut().zip(digits.chunks(per_channel)) {
            *channel = digits[0] * 16 + digits[per_channel - 1];
        }
        Some(Self(channels))
    }

    /// From intensities between 0 and 1.
    pub fn from_rgb(intensities: [f64; 3]) -> Self {
        let [red, green, blue] = intensities.map(level);
        Self([red, green, blue, 255])
    }

    /// From hue, saturation and value, each between 0 and 1.
    pub fn from_hsv(hue: f64, saturation: f64, value: f64) -> Self {
        let (sector, part) = ((hue * 6.0).floor(), (hue * 6.0).fract());
        let [low, falling, rising] =
            [1.0, part, 1.0 - part].map(|loss| value * (1.0 - saturation * loss));
        Self::from_rgb(match sector as u8 % 6 {
            0 => [value, rising, low],
            1 => [falling, value, low],
            2 => [low, value, rising],
            3 => [low, falling, value],
            4 => [rising, low, value],
            _ => [value, low, falling],
        })
    }

    /// The sRGB intensities of a colour in polar CIE-LUV. They may lie outside 0 to 1.
    pub fn hcl_intensities(hue_degrees: f64, chroma: f64, luminance: f64) -> [f64; 3] {
        const WHITE_UV: (f64, f64) = (0.1978398, 0.4683363);
        const XYZ_TO_RGB: [[f64; 3]; 3] = [
            [3.240479, -1.537150, -0.498535],
            [-0.969256, 1.875992, 0.041556],
            [0.055648, -0.204043, 1.057311],
        ];
        if luminance <= 0.0 {
            return [0.0; 3];
        }
        let (sin, cos) = hue_degrees.to_radians().sin_cos();
        let u = chroma * cos / (13.0 * luminance) + WHITE_UV.0;
        let v = chroma * sin / (13.0 * luminance) + WHITE_UV.1;
        let y =
            if luminance > 8.0 { ((luminance + 16.0) / 116.0).powi(3) } else { luminance / 903.3 };
        let x = 9.0 * y * u / (4.0 * v);
        let z = -x / 3.0 - 5.0 * y + 3.0 * y / v;
        XYZ_TO_RGB.map(|[a, b, c]| match a * x + b * y + c * z {
            linear if linear > 0.00304 => 1.055 * linear.powf(1.0 / 2.4) - 0.055,
            linear => 12.92 * linear,
        })
    }

    pub fn with_opacity(self, opacity: f64) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, level(opacity)])
    }

    /// Red, green, blue and opacity, from 0 to 1.
    pub fn intensities(self) -> [f32; 4] {
        self.0.map(|level| f32::from(level) / 255.0)
    }

    pub fn is_opaque(self) -> bool {
        self.0[3] == 255
    }

    /// `None` if it would leave no trace.
    pub fn visible(self) -> Option<Self> {
        (self.0[3] > 0).then_some(self)
    }

    /// "#RRGGBB", with or without two more digits for the opacity.
    pub fn code(self, with_opacity: bool) -> String {
        let mut code = format!("#{:08X}", u32::from_be_bytes(self.0));
        code.truncate(if with_opacity { 9 } else { 7 });
        code
    }
}

fn level(intensity: f64) -> u8 {
    (255.0 * intensity + 0.5) as u8
}

/// The colour's name if it has one, or else its code.
impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match Self::named().find(|(_, colour)| colour == self) {
            _ if self.visible().is_none() => f.write_str("transparent"),
            Some((name, _)) => f.write_str(name),
            None => f.write_str(&self.code(!self.is_opaque())),
        }
    }
}
