/** Each has a text for every field of the page, under the field's id. Drafts are stored by `id`. */
export const EXAMPLES = [
  {
    id: "thermostat-en",
    title: "A claim that looks true (English)",
    source: `// Whatever is requested, the setting stays in range. Or does it?
module «Thermostat»

total function «Setting»
  accepts requested: number
  returns number
  ensures «between 5 and 30 degrees» result is at least 5 and also result is at most 30
  example «too hot»
    given requested equals 45
    expected 30
  if requested is less than 5 then 5
  else if requested is greater than 30 then 30
  else requested
`,
    function: "Setting",
    args: '{"requested": 21.5}',
    claims: "«Setting» of requested is at most 25",
    snapshot: '{"requested": 21.5}',
  },
  {
    id: "delivery",
    title: "Free delivery (English)",
    source: `module «Delivery»

object «Order»
  total: decimal 2
  express: boolean

total function «Fee»
  accepts order: «Order»
  returns decimal 2
  ensures «never above 15» result is at most 15
  example «a large order goes free»
    given order equals record «Order» with total equal to 80 and express equal to false
    expected 0
  if order.express then 14.99
  else if order.total is at least 50 then 0
  else 4.99

total function «Is free»
  accepts order: «Order»
  returns boolean
  («Fee» of order) equals 0
`,
    function: "Fee",
    args: '{"order": {"total": 19.99, "express": false}}',
    claims: "«Is free» of order equals true",
    snapshot: '{"order": {"total": 72.50, "express": false}}',
  },
  {
    id: "coupons",
    title: "A false claim that passes its example (English)",
    source: `// The example passes, and the claim is false all the same.
module «Coupons»

total function «To pay»
  accepts price: nat, coupon: nat
  returns number
  ensures «we never pay the customer» result is at least 0
  example «a small coupon»
    given price equals 20
    given coupon equals 5
    expected 15
  price minus coupon
`,
    function: "To pay",
    args: '{"price": 20, "coupon": 8}',
    claims: "«To pay» of price, coupon is at most 15",
    snapshot: '{"price": 20, "coupon": 8}',
  },
  {
    id: "thermostat-ru",
    title: "Утверждение, похожее на правду (по-русски)",
    source: `// Что бы ни попросили, уставка остаётся в пределах. Так ли это?
модуль «Термостат»

тотальная функция «Уставка»
  принимает запрос: число
  возвращает число
  обеспечивает «от 5 до 30 градусов» результат не меньше 5 и притом результат не больше 30
  пример «слишком жарко»
    дано запрос равно 45
    ожидается 30
  если запрос меньше 5 то 5
  иначе если запрос больше 30 то 30
  иначе запрос
`,
    function: "Уставка",
    args: '{"запрос": 21.5}',
    claims: "«Уставка» от запрос не больше 25",
    snapshot: '{"запрос": 21.5}',
  },
  {
    id: "fine",
    title: "Штраф в библиотеке (по-русски)",
    source: `модуль «Абонемент»

тотальная функция «Штраф»
  принимает дней: нат
  возвращает число
  обеспечивает «не больше стоимости книги» результат не больше 500
  пример «месяц на руках»
    дано дней равно 30
    ожидается 160
  если дней не больше 14 то 0
  иначе если дней не меньше 64 то 500
  иначе (дней минус 14) умножить на 10
`,
    function: "Штраф",
    args: '{"дней": 21}',
    claims: "«Штраф» от дней равно 0",
    snapshot: '{"дней": 12}',
  },
  {
    id: "race",
    title: "Стандартная библиотека (по-русски)",
    source: `модуль «Забег»
использует «Lists»

тотальная функция «Призёры»
  принимает секунды: список нат
  возвращает список число
  обеспечивает «не больше трёх» (длина результат) не больше 3
  пример «четверо на старте»
    дано секунды равно [61, 58, 70, 59]
    ожидается [58, 59, 61]
  «Взять первые» от («Сортировать» от секунды) и 3

тотальная функция «Призёров»
  принимает секунды: список нат
  возвращает число
  длина («Призёры» от секунды)
`,
    function: "Призёры",
    args: '{"секунды": [64, 57, 72, 60, 66]}',
    claims: "«Призёров» от секунды равно 3",
    snapshot: '{"секунды": [64, 57, 72, 60, 66]}',
  },
];
