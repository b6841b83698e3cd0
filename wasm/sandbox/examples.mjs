/** Each has a text for every field of the page, under the field's id. */
export const EXAMPLES = [
  {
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
    title: "A false claim that passes its example (English)",
    source: `// The claim is false: try a price of 5 with a coupon of 8.
// Here you must think of that input yourself. \`flang check\` finds one.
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
