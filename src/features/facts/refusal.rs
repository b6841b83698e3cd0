//! Why a claim could not be evaluated.

use flang_lang::diagnostic::Bilingual;
use flang_lang::diagnostic::problem::phrases;

phrases! {
    pub enum Refusal {
        NoClaims => "не задано ни одного утверждения", "no claim is given";
        NoOperator =>
            "не удалось разобрать утверждение: нужны две части и между ними равно, не равно, больше, меньше, не больше или не меньше",
            "the claim does not parse: it needs two parts with equals, does not equal, is greater than, is less than, is at most or is at least between them";
        BadTerm { text: String } =>
            "не удалось разобрать часть утверждения «{text}»",
            "this part of the claim does not parse: «{text}»";
        BadSnapshot { problem: Bilingual } => "снимок фактов не принят: {problem}", "the snapshot is not accepted: {problem}";
        NoFact { fact: String } => "не передан факт «{fact}»", "fact «{fact}» is not given";
        NoArgument { fact: String, param: String } =>
            "не передан факт «{fact}» для аргумента «{param}»",
            "fact «{fact}» for argument «{param}» is not given";
        NoField { fact: String, field: String } => "у факта «{fact}» нет поля «{field}»", "fact «{fact}» has no field «{field}»";
        NoFunction { function: String } => "функция «{function}» не найдена в программе", "function «{function}» is not in the program";
        Hidden { function: String } =>
            "функция «{function}» объявлена в другом модуле и отсюда не видна: добавьте её в «экспортирует» или в «только»",
            "function «{function}» is declared in another module and is not visible here: add it to «exports» or to «only»";
        NotJudged { function: String } =>
            "функция «{function}» не проверяется; причину назовёт flang check",
            "function «{function}» is not judged; flang check says why";
        NotTotal { function: String } =>
            "функция «{function}» не помечена как «тотальная»; факт-чекинг допускает только тотальные функции — иначе ответ может не наступить",
            "function «{function}» is not marked «total»; facts are checked only by total functions, or an answer might never come";
        CalleeNotTotal { function: String, chain: String } =>
            "функция «{function}» не помечена как «тотальная» (через {chain}); факт-чекинг допускает только тотальные функции — иначе ответ может не наступить",
            "function «{function}» is not marked «total» (through {chain}); facts are checked only by total functions, or an answer might never come";
        TerminationNotShown { function: String } =>
            "завершение функции «{function}» не доказано, хотя она помечена как «тотальная»; причину назовёт flang check",
            "function «{function}» is marked «total», but is not shown to terminate; flang check says why";
        Arity { function: String, takes: usize, given: usize } =>
            "функция «{function}» принимает {takes} аргумент(ов), а в утверждении их {given}",
            "function «{function}» takes {takes} argument(s), and the claim gives {given}";
        Limit { function: String, message: Bilingual } =>
            "вычисление «{function}» прервано лимитом: {message}",
            "evaluating «{function}» was cut off by a limit: {message}";
        Stopped { function: String, message: Bilingual, code: String } =>
            "вычисление «{function}» остановлено: {message} [{code}]",
            "evaluating «{function}» stopped: {message} [{code}]";
        DifferentTypes { left: String, right: String, cause: String } =>
            "сравнение невозможно: типы различны, слева {left}, справа {right}{cause}",
            "the comparison is impossible: the types differ, the left is {left}, the right {right}{cause}";
        NotNumbers { left: String, right: String } =>
            "сравнение невозможно: порядок есть только у чисел, а слева {left}, справа {right}",
            "the comparison is impossible: only numbers have an order, and the left is {left}, the right {right}";
    }
}
