//! Reporting a neural network, and predicting from it.

use super::networks::inputs_in;
use crate::eval::{Builtin, Call, component};
use crate::formula::Formula;
use crate::library::models::lm::fit::padded;
use crate::library::models::new_data::NewData;
use crate::print::deparse::one_line;
use crate::stats::network::{Network, Output};
use crate::value::number::spell;
use crate::value::{Matrix, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("predict.nnet(object, newdata, type = c(\"raw\", \"class\"), ...)", predict),
    Builtin::new("coef.nnet(object, ...)", |call| Ok(Fit::of(call, "object")?.named_weights())),
    Builtin::new("print.nnet(x, ...)", print).invisible(),
    Builtin::new("summary.nnet(object, ...)", |call| {
        Ok(call.value("object")?.with_class(&["summary.nnet", "nnet"]))
    }),
    Builtin::new("print.summary.nnet(x, ...)", print_summary).invisible(),
];

struct Fit {
    value: Value,
    network: Network,
    weights: Vector<f64>,
}

impl Fit {
    fn of(call: &mut Call, parameter: &str) -> Result<Self> {
        let value = call.value(parameter)?;
        let weights: Vector<f64> = component(&value, "wts")?;
        let sizes: Vector<f64> = component(&value, "n")?;
        let [inputs, hidden, outputs] = sizes[..] else { bail!("invalid 'nnet' object") };
        let unskipped = hidden * (inputs + 1.0) + outputs * (hidden + 1.0);
        let skips = weights.len() as f64 != unskipped;
        let are_counts =
            sizes.iter().all(|size| size.fract() == 0.0 && *size >= 0.0) && outputs > 0.0;
        if !are_counts || skips && weights.len() as f64 != unskipped + inputs * outputs {
            bail!("invalid 'nnet' object");
        }
        let output = if component(&value, "softmax")? {
            Output::Softmax
        } else if component(&value, "entropy")? {
            Output::Entropy
        } else if component::<f64>(&value, "nsunits")? < component::<f64>(&value, "nunits")? {
            Output::Linear
        } else {
            Output::Logistic
        };
        let [inputs, hidden, outputs] = [inputs, hidden, outputs].map(|size| size as usize);
        Ok(Self { value, network: Network { inputs, hidden, outputs, skips, output }, weights })
    }

    fn named_weights(&self) -> Value {
        let Network { inputs, hidden, outputs, .. } = self.network;
        let mut units = vec!["b".to_string()];
        units.extend((1..=inputs).map(|i| format!("i{i}")));
        units.extend((1..=hidden).map(|i| format!("h{i}")));
        units
            .extend((1..=outputs).map(|i| if outputs == 1 { "o".into() } else { format!("o{i}") }));
        let mut names = Vec::new();
        for (to, sources) in units[1 + inputs..].iter().zip(self.network.links()) {
            names.extend(sources.iter().map(|&from| format!("{}->{to}", units[from])));
        }
        Value::named(names.into_iter().zip(self.weights.iter().copied()))
    }

    fn size_line(&self) -> String {
        let Network { inputs, hidden, outputs, .. } = self.network;
        format!("a {inputs}-{hidden}-{outputs} network with {} weights\n", self.weights.len())
    }

    fn options_line(&self) -> Result<String> {
        let mut line = String::from("options were -");
        if self.network.skips {
            line += " skip-layer connections ";
        }
        line += match self.network.output {
            Output::Linear => " linear output units ",
            Output::Logistic => "",
            Output::Entropy => " entropy fitting ",
            Output::Softmax => " softmax modelling ",
        };
        let decay: f64 = component(&self.value, "decay")?;
        if decay > 0.0 {
            line += &format!(" decay={}", spell(decay, 7));
        }
        Ok(line + "\n")
    }
}

fn print(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "x")?;
    call.write(&fit.size_line())?;
    if let Some(terms) = fit.value.field("terms") {
        let inputs: Vector<Text> = Value::from(fit.value.field("coefnames")).into_vector()?;
        let inputs = inputs.iter().map(Text::as_str).collect::<Vec<_>>().join(" ");
        let response = one_line(&Formula::of(terms, call.env)?.response.into());
        call.write(&format!("inputs: {inputs} \noutput(s): {response} \n"))?;
    }
    call.write(&fit.options_line()?)?;
    Ok(fit.value)
}

fn print_summary(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "x")?;
    call.write(&(fit.size_line() + &fit.options_line()?))?;
    let rounded = call.invoke("round", args![fit.named_weights(), 2.0])?;
    let cells = call.invoke("format", args![rounded])?;
    let mut first = 0;
    for sources in fit.network.links() {
        let own = cells.select(&Vec::from_iter(first..first + sources.len()).into());
        call.invoke("print", args![own, "quote" => false])?;
        first += sources.len();
    }
    Ok(fit.value)
}

/// The inputs that `newdata` gives, if it is given.
fn new_inputs(call: &mut Call, fit: &Fit) -> Result<Option<Matrix>> {
    if fit.value.field("terms").is_some() {
        return NewData::given(call, &fit.value)?.map(|new| inputs_in(&new.matrix)).transpose();
    }
    let Some(given) = call.given::<Value>("newdata")? else { return Ok(None) };
    let x = Matrix::of(&given)?;
    let is_one_case = given.is_atomic() && given.dim().is_none();
    Ok(Some(if is_one_case { Matrix::new(x.elements().clone(), 1, x.rows) } else { x }))
}

fn predict(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "object")?;
    let network = fit.network;
    let fitted: Value = component(&fit.value, "fitted.values")?;
    let outputs = match new_inputs(call, &fit)? {
        None => Matrix::of(&padded(&fit.value, fitted)?)?,
        Some(x) if x.columns != network.inputs => {
            bail!(
                "'newdata' has {} columns, and the network has {} inputs",
                x.columns,
                network.inputs
            )
        }
        Some(x) => {
            let activities = network.activities(&fit.weights, &x.view().transpose());
            Matrix::from(activities.rows(network.first_output(), network.outputs).transpose())
                .labelled(x.row_names(), fitted.dimnames().along(1))
        }
    };
    if call.choice("type")? == "raw" {
        return Ok(outputs.into());
    }
    let Some(classes) = fit.value.field("lev") else { bail!("inappropriate fit for class") };
    let codes = if network.outputs == 1 {
        outputs.elements().iter().map(|chance| 1.0 + (chance - 0.5).ceil()).collect()
    } else {
        call.invoke("max.col", args![outputs])?
    };
    call.invoke("[", args![classes, codes])
}
