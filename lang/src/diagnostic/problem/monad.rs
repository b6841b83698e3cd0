//! Problems of monads and their blocks.

problems! {
    pub enum MonadProblem {
        Undeclared { name: String } => Monad,
            "«{name}» не объявлена монадой: добавьте рядом с типом «монада «{name}» от …»",
            "«{name}» is not declared a monad: add «monad «{name}» of …» beside the type";
        Repeated { name: String } => Monad,
            "монада «{name}» уже объявлена: оставьте одну",
            "monad «{name}» is already declared: keep one";
        NoType { name: String, param: String } => Monad,
            "монаде нужен в этом же файле тип с вариантами «{name}», у которого есть параметр «{param}»",
            "the monad needs, in this same file, a type «{name}» with variants and the parameter «{param}»";
        BadShape { name: String, param: String } => Monad,
            "в типе «{name}» параметр «{param}» должен быть целым полем хотя бы одного варианта, не чаще раза на \
             вариант и нигде больше",
            "in type «{name}», the parameter «{param}» must be a whole field of some variant, at most once in a \
             variant, and stand nowhere else";
        BadUnit { function: String, name: String } => Monad,
            "функция «{function}» должна принимать значение любого типа и возвращать «{name}» от этого типа",
            "function «{function}» must take a value of any type, and return «{name}» of that type";
        BadFlatten { function: String, name: String } => Monad,
            "функция «{function}» должна принимать «{name}» от «{name}» от любого типа и возвращать внутреннюю",
            "function «{function}» must take «{name}» of «{name}» of any type, and return the inner one";
    }
}
