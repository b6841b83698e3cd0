//! Problems of loops, classes and interfaces.

use crate::diagnostic::Bilingual;

problems! {
    pub enum SugarProblem {
        MisplacedLoop { name: String } => SugarLoop,
            "цикл «{name}» может стоять только в теле функции или метода: вынесите его в функцию",
            "loop «{name}» can stand only in the body of a function or a method: move it into a function";
        NoEnd { name: String } => SugarLoop,
            "циклу «{name}» нужна строка «в конце …» с его ответом",
            "loop «{name}» needs a line «at the end …» with its answer";
        NoSource { name: String } => SugarLoop,
            "циклу «{name}» нужна строка «для каждого …» или «пока …»",
            "loop «{name}» needs a line «for each …» or «while …»";
        NoBound { name: String } => SugarLoop,
            "цикл «{name}» ничем не ограничен: добавьте к «пока» строку «убывает …» или «шагов не больше …, \
             иначе …»",
            "nothing bounds loop «{name}»: beside «while», add a line «decreases …» or «steps at most …, else …»";
        NoNext { name: String } => SugarLoop,
            "цикл «{name}» не повторяется: хотя бы одна ветвь его тела должна кончаться словом «дальше»",
            "loop «{name}» never repeats: some branch of its body must end in «continue»";
        NoOtherwise => SugarLoop,
            "после числа шагов нужен ответ на случай, когда их не хватило: «шагов не больше …, иначе …»",
            "the number of steps needs an answer for when they run out: «steps at most …, else …»";
        BadKept => SugarLoop,
            "каждой переменной после «храним» нужны тип и начальное значение: «храним сумма: число равным 0»",
            "each variable after «keep» needs a type and a first value: «keep sum: number equal to 0»";
        SecondLine { word: Bilingual } => SugarLoop,
            "строка «{word}» в этом цикле уже есть: оставьте одну",
            "this loop already has a «{word}» line: keep one";
        SecondVariable { name: String } => SugarLoop,
            "у цикла уже есть переменная «{name}»",
            "the loop already has a variable «{name}»";
        UntypedItem { name: String } => SugarLoop,
            "этот цикл — не простая свёртка, и его элементу нужен тип: «для каждого {name}: ТИП из …»",
            "this loop is not a plain fold, so its item needs a type: «for each {name}: TYPE in …»";
        UntypedCapture { name: String, variable: String } => SugarLoop,
            "тип «{variable}» не записан, поэтому цикл «{name}» её не видит: добавьте в него строку «храним \
             {variable}: ТИП равным {variable}»",
            "the type of «{variable}» is not written, so loop «{name}» cannot see it: give the loop a line «keep \
             {variable}: TYPE equal to {variable}»";
        HiddenCapture { name: String } => SugarLoop,
            "имя «{name}» заслоняет внешнюю переменную, которая нужна следующему шагу цикла: выберите другое",
            "the name «{name}» hides an outer variable that the loop's next round needs: choose another";
        ItemAtEnd { name: String } => SugarLoop,
            "в строке «в конце» элемента списка нет, а «{name}» читается как его имя: назовите элемент иначе",
            "there is no item in «at the end», but «{name}» reads as its name: call the item something else";
        NameOfLoop { name: String } => SugarLoop,
            "имя «{name}» занято самим циклом: выберите другое",
            "the loop itself uses the name «{name}»: choose another";
        NotKept { name: String, variable: String } => SugarLoop,
            "цикл «{name}» не хранит «{variable}»: менять можно только то, что названо в «храним»",
            "loop «{name}» does not keep «{variable}»: only what «keep» names can change";
        UpdatedTwice { name: String } => SugarLoop,
            "«{name}» меняется в одном «дальше» дважды",
            "«{name}» changes twice in one «continue»";
        MisplacedNext => SugarLoop,
            "словом «дальше» может только кончаться ветвь тела цикла; переменную с таким именем пишите в ёлочках",
            "«continue» can only end a branch of a loop's body; write a variable of that name in guillemets";
        TooLarge { limit: usize } => Parse,
            "циклы и классы файла разворачиваются больше чем в {limit} повторённых узлов: разбейте их",
            "the file's loops and classes expand to more than {limit} repeated nodes: split them";

        BadMember => SugarClass,
            "в классе бывают только поля «имя: тип», строки «всегда …» и «метод …»",
            "a class holds only fields «name: type», and lines «always …» and «method …»";
        NoSuchField { class: String, name: String } => SugarClass,
            "у класса «{class}» нет поля «{name}»; переменные цикла меняют в строке «дальше: …»",
            "class «{class}» has no field «{name}»; a loop's variables change in a line «continue: …»";
        ParameterLikeField { name: String } => SugarClass,
            "параметр «{name}» заслонил бы поле класса: назовите его иначе",
            "the parameter «{name}» would hide a field of the class: rename it";
        HiddenName { name: String } => SugarClass,
            "имя «{name}» здесь означает сам объект: выберите другое",
            "here the name «{name}» means the object itself: choose another";
        IdleMethod { name: String } => SugarClass,
            "методу «{name}» нужно либо «возвращает …», либо строки «поле станет …»",
            "method «{name}» needs either «returns …» or lines «field becomes …»";
        InvariantOfParameter { name: String, method: String } => SugarClass,
            "«всегда» говорит только о полях, а «{name}» в методе «{method}» — параметр",
            "«always» speaks only of fields, and in method «{method}» «{name}» is a parameter";

        NotAMethod => SugarInterface,
            "в интерфейсе бывают только строки «метод …»",
            "an interface holds only lines «method …»";
        NoMethodResult { name: String } => SugarInterface,
            "методу интерфейса «{name}» нужно «возвращает …»",
            "the interface's method «{name}» needs «returns …»";
        SecondInterface { name: String } => SugarInterface,
            "интерфейс «{name}» в этом файле уже объявлен",
            "interface «{name}» is already declared in this file";
        UnknownInterface { name: String } => SugarInterface,
            "интерфейс «{name}» должен быть объявлен в одном файле со своими классами",
            "interface «{name}» must be declared in the same file as its classes";
        NoClasses { name: String } => SugarInterface,
            "интерфейсу «{name}» нужен хотя бы один «класс … есть «{name}»» в этом файле",
            "interface «{name}» needs at least one «class … implements «{name}»» in this file";
        MissingMethod { class: String, interface: String, name: String } => SugarInterface,
            "классу «{class}» не хватает метода «{name}», которого требует интерфейс «{interface}»",
            "class «{class}» lacks the method «{name}», which interface «{interface}» requires";
        OtherHeader { interface: String, name: String } => SugarInterface,
            "у метода «{name}» должны быть те же параметры и тот же результат, что в интерфейсе «{interface}»",
            "method «{name}» must have the same parameters and result as in interface «{interface}»";
    }
}
