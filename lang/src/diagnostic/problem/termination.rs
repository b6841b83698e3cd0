//! Why a function is not accepted as total.

problems! {
    pub enum TerminationProblem {
        CallsOrdinary { function: String, callee: String } => NotTotal,
            "тотальная функция «{function}» вызывает обычную «{callee}»: пометьте «{callee}» словом «тотальная» или снимите пометку с «{function}»",
            "total function «{function}» calls «{callee}», which is not total: mark «{callee}» as total, or take the mark off «{function}»";
        MayApplyOrdinary { function: String, callee: String } => NotTotal,
            "тотальная функция «{function}» может применить обычную «{callee}» как значение: пометьте «{callee}» словом «тотальная» или снимите пометку с «{function}»",
            "total function «{function}» may apply «{callee}» as a value, and that is not total: mark «{callee}» as total, or take the mark off «{function}»";
        NoDescent { function: String, callee: String } => NotTotal,
            "завершение «{function}» не доказано: на круге вызовов через этот вызов «{callee}» ни один аргумент не убывает; передайте часть параметра (хвост, поле) или «нат» минус 1, либо объявите меру «убывает»",
            "termination of «{function}» is not shown: no argument gets smaller around the cycle through this call of «{callee}»; pass a part of a parameter (a tail, a field) or a nat minus 1, or declare a measure with «decreases»";
        NoLowerBound { function: String, callee: String, param: String } => NotTotal,
            "завершение «{function}» не доказано: в этом вызове «{callee}» параметр «{param}» уменьшается, но не ограничен снизу; поставьте перед вызовом сравнение с числом, например «не больше 0» (равенство границей не служит)",
            "termination of «{function}» is not shown: this call of «{callee}» lowers «{param}», but nothing bounds it from below; first compare it with a number, as in «is at most 0» (an equality is no bound)";
        MeasureMissing { function: String, other: String } => NotTotal,
            "завершение «{function}» не доказано: мера «убывает» нужна каждой функции круга вызовов, а у «{other}» её нет",
            "termination of «{function}» is not shown: every function of a cycle needs a «decreases» measure, and «{other}» has none";
        MeasureRecurses { function: String, callee: String } => NotTotal,
            "завершение «{function}» не доказано: мера сама вызывает «{callee}», чьё завершение она должна обосновать; выразите меру без этого вызова",
            "termination of «{function}» is not shown: its measure calls «{callee}», whose termination it is meant to show; state the measure without that call";
        CycleThroughValue { function: String, callee: String } => NotTotal,
            "завершение «{function}» не доказано: круг вызовов замыкается через «{callee}» как значение, и аргументы такого вызова неизвестны; вызовите «{callee}» напрямую",
            "termination of «{function}» is not shown: a cycle of calls passes through «{callee}» as a value, so its arguments are unknown; call «{callee}» directly";
        TooTangled { function: String } => NotTotal,
            "завершение «{function}» не доказано: путей, которыми аргументы идут по кругу вызовов, слишком много; объявите меру «убывает»",
            "termination of «{function}» is not shown: the arguments take too many paths around its cycle of calls; declare a measure with «decreases»";
    }
}
