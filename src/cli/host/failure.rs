//! Why an order fails. A plan is told, and decides what follows.

use flang_lang::diagnostic::problem::phrases;

phrases! {
    pub enum Failure {
        Denied { order: String, flag: &'static str } =>
            "поручение «{order}» запрещено флагом {flag}", "the order «{order}» is forbidden by {flag}";
        Outside { path: String } =>
            "путь «{path}» ведёт за пределы каталога программы, а это запрещено флагом --in-dir",
            "the path «{path}» leads outside the program's directory, which --in-dir forbids";
        EmptyPath => "путь пуст", "the path is empty";
        Read { path: String, reason: String } => "не удалось прочитать «{path}»: {reason}", "cannot read «{path}»: {reason}";
        TooLong { path: String, limit: usize } => "файл «{path}» длиннее {limit} МиБ", "the file «{path}» is longer than {limit} MiB";
        Write { path: String, reason: String } => "не удалось записать «{path}»: {reason}", "cannot write «{path}»: {reason}";
        List { path: String, reason: String } => "не удалось перечислить «{path}»: {reason}", "cannot list «{path}»: {reason}";
        Remove { path: String, reason: String } => "не удалось удалить «{path}»: {reason}", "cannot remove «{path}»: {reason}";
        Temporary { pattern: String, reason: String } =>
            "не удалось завести каталог по образцу «{pattern}»: {reason}",
            "cannot make a directory after the pattern «{pattern}»: {reason}";
        NotText { subject: String } => "«{subject}» — не текст в UTF-8", "«{subject}» is not text in UTF-8";
        NotAnOctet { number: String } =>
            "{number} — не октет: нужно целое от 0 до 255", "{number} is not an octet: a whole number from 0 to 255 is needed";
        BadCount { count: String, limit: u64 } =>
            "нельзя дать {count} октетов: нужно целое от 0 до {limit}",
            "{count} octets cannot be given: a whole number from 0 to {limit} is needed";
        Spawn { program: String, reason: String } => "не удалось запустить «{program}»: {reason}", "cannot run «{program}»: {reason}";
        BadLimit { number: String } =>
            "{number} не годится как предел: нужно целое не меньше 0", "{number} is no limit: a whole number from 0 on is needed";
        TooMuchOutput { program: String, limit: usize } =>
            "процесс «{program}» вывел больше {limit} МиБ и остановлен",
            "the process «{program}» printed more than {limit} MiB, and was stopped";
        Silent { program: String, milliseconds: u64 } =>
            "процесс «{program}» молчал {milliseconds} мс и остановлен; срок задаёт --timeout",
            "the process «{program}» was silent for {milliseconds} ms, and was stopped; --timeout sets that time";
        BadVariable { name: String } => "«{name}» не может быть именем переменной среды", "«{name}» cannot be the name of an environment variable";
        Seeded => "с --seed случайные октеты не выдаются", "no random octets are given under --seed";
        NoEntropy { reason: String } => "система не даёт случайных чисел: {reason}", "the system gives no random numbers: {reason}";
        NoNetwork { order: String } =>
            "у этого хозяина нет сети, и поручение «{order}» он не выполняет",
            "this host has no network, and does not carry out «{order}»";
        NoScreen { order: String } =>
            "у этого хозяина нет экрана, и поручение «{order}» он не выполняет",
            "this host has no screen, and does not carry out «{order}»";
    }
}

impl Failure {
    pub fn code(&self) -> String {
        let ending = match self {
            Self::Denied { .. } | Self::Outside { .. } => "DENIED",
            Self::EmptyPath => "PATH",
            Self::Read { .. } | Self::TooLong { .. } => "READ",
            Self::Write { .. } => "WRITE",
            Self::List { .. } => "LIST",
            Self::Remove { .. } => "REMOVE",
            Self::Temporary { .. } => "TEMPDIR",
            Self::NotText { .. } => "NOT_TEXT",
            Self::NotAnOctet { .. } | Self::BadCount { .. } => "OCTETS",
            Self::Spawn { .. } | Self::BadLimit { .. } | Self::TooMuchOutput { .. } => "SPAWN",
            Self::Silent { .. } => "TIMEOUT",
            Self::BadVariable { .. } => "ENV",
            Self::Seeded | Self::NoEntropy { .. } => "ENTROPY",
            Self::NoNetwork { .. } => "NET",
            Self::NoScreen { .. } => "NO_SCREEN",
        };
        format!("FLANG_IO_{ending}")
    }
}
