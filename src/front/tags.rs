//! HTML that an author wrote, rebuilt from the tags and attributes that run and fetch nothing.

const HARMLESS_TAGS: &str = "a abbr aside b big blockquote br caption center cite code col colgroup dd \
    del details div dl dt em figcaption figure font h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p \
    pre q s samp section small span strike strong sub summary sup table tbody td tfoot th thead tr tt \
    u ul var";
const HARMLESS_ATTRIBUTES: &str = "align alt border cellpadding cellspacing class color colspan face \
    height id lang name open rowspan size span start title type valign width";

pub struct Tag {
    pub name: String,
    pub is_closing: bool,
    /// The values keep their entities.
    pub attributes: Vec<(String, String)>,
}

impl Tag {
    /// The tag that `text` begins with, and the text after it.
    pub fn leading(text: &str) -> Option<(Self, &str)> {
        let text = text.strip_prefix('<')?;
        let (name, mut rest) = word(text.strip_prefix('/').unwrap_or(text))?;
        let mut tag = Self { name, is_closing: text.starts_with('/'), attributes: Vec::new() };
        loop {
            rest = rest.trim_start_matches(|it: char| it.is_whitespace() || "/,;".contains(it));
            if let Some(after) = rest.strip_prefix('>') {
                return Some((tag, after));
            }
            let (name, after) = word(rest)?;
            let (value, after) = match after.trim_start().strip_prefix('=').map(str::trim_start) {
                Some(value) if value.starts_with(['"', '\'']) => {
                    value[1..].split_once(&value[..1])?
                }
                Some(value) => value.split_at(value.find([' ', '\n', '<', '>'])?),
                None => ("", after),
            };
            tag.attributes.push((name, value.into()));
            rest = after;
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    pub fn written(&self) -> String {
        let slash = if self.is_closing { "/" } else { "" };
        let pairs = self.attributes.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        format!("<{slash}{}{}>", self.name, attributes(pairs))
    }
}

fn word(text: &str) -> Option<(String, &str)> {
    let end = text.find(|it: char| !it.is_ascii_alphanumeric() && !"-_:".contains(it))?;
    (end > 0).then(|| (text[..end].to_lowercase(), &text[end..]))
}

/// Those of `pairs` that are harmless, as they stand in a tag.
pub fn attributes<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let is_harmless = |&(name, value): &(&str, &str)| match name {
        "href" => is_plain_address(value),
        "src" => value.starts_with("data:image/"),
        "style" => fetches_nothing(value),
        _ => HARMLESS_ATTRIBUTES.split(' ').any(|own| own == name),
    };
    let written = |(name, value)| format!(" {name}=\"{}\"", as_text(value).replace('"', "&quot;"));
    pairs.filter(is_harmless).map(written).collect()
}

fn is_plain_address(address: &str) -> bool {
    let start = address.split(['/', '?', '#']).next().unwrap_or_default();
    match start.split_once(':') {
        Some((scheme, _)) => ["http", "https", "mailto", "ftp"].contains(&&*scheme.to_lowercase()),
        // An entity could spell a colon.
        None => !start.contains('&'),
    }
}

fn fetches_nothing(style: &str) -> bool {
    let style = style.to_lowercase().replace("&quot;", "");
    !["url(", "image", "\\", "&"].iter().any(|word| style.contains(word))
}

fn as_text(text: &str) -> String {
    text.replace('<', "&lt;").replace('>', "&gt;")
}

pub fn harmless(html: &str) -> String {
    rebuilt(html, |tag| tag.written())
}

/// `write` gives the HTML for each harmless tag. Comments go, and any other tag becomes text.
pub fn rebuilt(html: &str, mut write: impl FnMut(Tag) -> String) -> String {
    let is_harmless = |(tag, _): &(Tag, &str)| HARMLESS_TAGS.split(' ').any(|own| own == tag.name);
    let (mut rebuilt, mut rest) = (String::new(), html);
    while let Some(at) = rest.find('<') {
        rebuilt += &as_text(&rest[..at]);
        rest = &rest[at..];
        if rest.starts_with("<!--") {
            rest = rest.split_once("-->").map_or("", |(_, after)| after);
        } else if let Some((tag, after)) = Tag::leading(rest).filter(is_harmless) {
            rebuilt += &write(tag);
            rest = after;
        } else {
            rebuilt += "&lt;";
            rest = &rest[1..];
        }
    }
    rebuilt + &as_text(rest)
}

#[cfg(test)]
mod tests {
    use super::harmless;

    #[test]
    fn only_what_shapes_text_is_kept() {
        for (written, kept) in [
            ("<TD style = 'color:red' onclick=go()>", "<td style=\"color:red\">"),
            ("<script>a</script><!-- b -->", "&lt;script&gt;a&lt;/script&gt;"),
            ("<a href=\"javascript&#58;go()\" title='\"'>", "<a title=\"&quot;\">"),
            ("<img src=a.png style=\"background: url(a.png)\">", "<img>"),
            ("1 < 2 <b", "1 &lt; 2 &lt;b"),
        ] {
            assert_eq!(harmless(written), kept);
        }
    }
}
