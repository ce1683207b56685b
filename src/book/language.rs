//! The languages that a file's or a folder's name can stand for.

/// Each with its own name for itself.
const KNOWN: [(&str, &str); 43] = [
    ("ar", "العربية"),
    ("bg", "Български"),
    ("bn", "বাংলা"),
    ("ca", "Català"),
    ("cs", "Čeština"),
    ("da", "Dansk"),
    ("de", "Deutsch"),
    ("el", "Ελληνικά"),
    ("en", "English"),
    ("es", "Español"),
    ("et", "Eesti"),
    ("fa", "فارسی"),
    ("fi", "Suomi"),
    ("fr", "Français"),
    ("he", "עברית"),
    ("hi", "हिन्दी"),
    ("hr", "Hrvatski"),
    ("hu", "Magyar"),
    ("id", "Bahasa Indonesia"),
    ("it", "Italiano"),
    ("ja", "日本語"),
    ("ko", "한국어"),
    ("lt", "Lietuvių"),
    ("lv", "Latviešu"),
    ("ms", "Bahasa Melayu"),
    ("nb", "Norsk bokmål"),
    ("nl", "Nederlands"),
    ("no", "Norsk"),
    ("pl", "Polski"),
    ("pt", "Português"),
    ("ro", "Română"),
    ("ru", "Русский"),
    ("sk", "Slovenčina"),
    ("sl", "Slovenščina"),
    ("sr", "Српски"),
    ("sv", "Svenska"),
    ("ta", "தமிழ்"),
    ("th", "ไทย"),
    ("tr", "Türkçe"),
    ("uk", "Українська"),
    ("ur", "اردو"),
    ("vi", "Tiếng Việt"),
    ("zh", "中文"),
];

/// People often write the country for the language.
const COUNTRIES: [(&str, &str); 7] = [
    ("br", "pt-BR"),
    ("cn", "zh-CN"),
    ("jp", "ja"),
    ("kr", "ko"),
    ("tw", "zh-TW"),
    ("ua", "uk"),
    ("vn", "vi"),
];

/// The tag that `typed` stands for: `zh_cn` gives `zh-CN`.
pub fn tag(typed: &str) -> Option<String> {
    let lower = typed.to_ascii_lowercase();
    if let Some((_, tag)) = COUNTRIES.iter().find(|(country, _)| *country == lower) {
        return Some((*tag).into());
    }
    let (language, variant) = lower.split_once(['-', '_']).unwrap_or((&lower, ""));
    KNOWN.iter().find(|(known, _)| *known == language)?;
    match variant {
        "" if language == lower => Some(lower.clone()),
        "hans" | "hant" | "latn" | "cyrl" => {
            let (first, rest) = variant.split_at(1);
            Some(format!("{language}-{}{rest}", first.to_ascii_uppercase()))
        }
        _ if variant.len() == 2 && variant.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
            Some(format!("{language}-{}", variant.to_ascii_uppercase()))
        }
        _ => None,
    }
}

/// `de-AT` gives `de`.
pub fn without_variant(tag: &str) -> &str {
    tag.split(['-', '_']).next().unwrap_or(tag)
}

/// What the language's own speakers call it.
pub fn own_name(tag: &str) -> String {
    let language = without_variant(tag);
    let known = KNOWN
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(language));
    match (tag, known) {
        ("zh-CN" | "zh-Hans", _) => "简体中文".into(),
        ("zh-TW" | "zh-Hant", _) => "繁體中文".into(),
        (_, Some((_, name))) if language == tag => (*name).into(),
        (_, Some((_, name))) => format!("{name} ({})", &tag[language.len() + 1..]),
        (_, None) => tag.into(),
    }
}

/// A file's stem without the language at its end, and that language. `README-zh` gives both.
///
/// After a dash, two letters are often a word, as in `user-id`. So they count only in a name
/// in capitals, or where they can be nothing else.
pub fn split_off_tag(stem: &str) -> Option<(&str, String)> {
    stem.match_indices(['.', '-', '_']).find_map(|(at, mark)| {
        let (name, tag) = (&stem[..at], tag(&stem[at + 1..])?);
        let is_plain = mark == "."
            || name.eq_ignore_ascii_case("readme")
            || !name.contains(char::is_lowercase)
            || matches!(without_variant(&tag), "ja" | "ko" | "zh")
            || tag.contains('-');
        (is_plain && !name.is_empty()).then_some((name, tag))
    })
}

/// Whether a folder of this name can hardly be anything but a translation, unlike `it/` or `hr/`.
pub fn is_unmistakable(tag: &str) -> bool {
    let languages = ["de", "en", "es", "fr", "ja", "ko", "pt", "ru", "zh"];
    languages.contains(&without_variant(tag))
}
