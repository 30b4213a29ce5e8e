/** Each of these, repeated, makes some rule start again and again without finishing. */
export const hostileUnits = [
  ...["password", 'password:"', "password:'\\'", "password=", "password: ", "token: ", "?code=", "&key=a", "?token="],
  ...['"token":{', '"token":[', "auth:[", '["token","', '"value":"', "<input ", '<input a="', "<token>", "<script>"],
  ...[
    "<token><![CDATA[",
    "eyJ",
    "eyJaaaaaaaaa.",
    "sk-",
    "Bearer ",
    "://a:",
    "@://",
    "4242",
    "4242 ",
    "\\",
    '\\"',
    "%25",
  ],
  ...["&amp;", "a", " ", '"', `-----BEGIN PRIVATE ${"KEY"}-----`],
];

export const repeated = (unit, chars) => unit.repeat(Math.ceil(chars / unit.length));
