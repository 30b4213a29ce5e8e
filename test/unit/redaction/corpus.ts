// Model-written samples in the formats of real frameworks. Keys are put together here, so that no scanner takes them
// for real ones.
const base64url = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
export const random = (length) => "q7Zr2Lx9Vb4Nw8Kd3Hs6Tf1Mj5Pc0Gy".repeat(9).slice(0, length);
export const jwt = [base64url({ alg: "HS256" }), base64url({ sub: "ada" }), random(43)].join(".");
export const card = "4242".repeat(4);
const pem = (body) => ["-----BEGIN RSA PRIVATE", `KEY-----\n${body}\n-----END RSA PRIVATE`, "KEY-----"].join(" ");
const key = random(32);

export const [json, form, html, script, text] = [
  "application/json",
  "application/x-www-form-urlencoded",
  "text/html",
  "text/javascript",
  "text/plain",
];

/** What stands between « and » must be replaced, and all else must stay. */
export const secrets = [
  // Django
  [form, `csrfmiddlewaretoken=«${random(64)}»&username=ada&password=«a+b%26c»&next=%2F`],
  [form, "old_password=«a»&new_password1=«b»&new_password2=«b»"],
  [html, `<input type="hidden" name="csrfmiddlewaretoken" value="«${random(64)}»">`],
  [text, `csrftoken=«${key}»; theme=dark; sessionid=«${key}»`],
  // Rails
  [form, `authenticity_token=«${key}%3D%3D»&user%5Bpassword%5D=«x%26y»&user%5Bpassword_confirmation%5D=«x»&commit=Go`],
  [html, `<meta name="csrf-param" content="authenticity_token"><meta name="csrf-token" content="«${key}»">`],
  [text, 'Parameters: {"user"=>{"email"=>"a@b.test", "password"=>"«x y»"}}'],
  // Laravel
  [form, `_token=«${random(40)}»&_method=PUT`],
  [html, `<div data-page="{&quot;csrf_token&quot;:&quot;«${key}»&quot;,&quot;id&quot;:7}" data-csrf="«${key}»">`],
  [json, `{"token":"«3|${random(40)}»","recovery_codes":["«abcde-fghij»","«1234 5678»"]}`],
  // Next.js
  [json, `{"csrfToken":"«${key}»","url":"https:\\/\\/a.test\\/cb?code=«${key}»\\u0026state=1"}`],
  [html, `<script>self.__next_f.push([1,"5:{\\"accessToken\\":\\"‹${key}›\\",\\"n\\":1}\\n"])</script>`],
  ["multipart/form-data", '--b\r\nContent-Disposition: form-data; name="1_password"\r\n\r\n«x\r\ny»\r\n--b--'],
  // Stripe
  [form, "card[number]=«4000+0000»&card[cvc]=«123»&card[exp_month]=12&payment_method_data%5Bcard%5D%5Bnumber%5D=«1»"],
  [
    json,
    `{"id":"pi_3Ab","client_secret":"«pi_3Ab_secret_${random(25)}»","card":{"number":"«${card}»","last4":"4242"}}`,
  ],
  [text, `Confirming pi_3Ab_secret_«${random(25)}» with «${["sk", "live", key].join("_")}».`],
  // GraphQL and socket.io
  [json, '{"query":"mutation { login(name: \\"ada\\", password: \\"«a\\\\\\"b»\\") { token } }"}'],
  [json, `{"type":"connection_init","payload":{"Authorization":"«Bearer ${key}»"}}`],
  [text, `0{"sid":"«${random(20)}»","pingInterval":25000}`],
  [text, `42["login",{"password":"«x»"},"«${jwt}»"]`],
  // By shape
  [text, `https://a.test/verify/«${jwt}»/next#«${jwt}»`],
  [text, `data: {"t":"«${jwt}»"}\n\nGot «${jwt}».`],
  [script, `const a="‹${jwt}›",b={apiKey:"‹${key}›",password:'‹hunter2›'};fetch("/a?token=‹${key}›&b="+a)`],
  [text, pem(`«${random(64)}\n${random(64)}\nAb==»`)],
  [json, JSON.stringify({ file: pem(`«${random(64)}\n${random(30)}»`) })],
  [script, `a=\`${pem(`‹${random(64)}\n${random(30)}›`)}\``],
  [text, `«${["ghp", random(36)].join("_")}» «${["xoxb", 1234567890, key].join("-")}» «${"AKIA"}${"QZ7L".repeat(4)}»`],
  [text, `Paid with «4242 4242 4242 4242» 12/30, «3782-822463-10005» and «${card}».`],
  [text, `postgres://ada:«p@ss»@db.test/x, curl -H 'X: Basic «${btoa("ada:pw12")}»' -H 'Y: Bearer «${key}»'`],
  // By name
  [text, "[auth] password: «x»"],
  [text, "password=«a b»"],
  [json, '{"password":"«{abc}»","passphrase":"«my cat is not fat»","mnemonic":"«enter wrong apple zoo»"}'],
  [text, "login user=ada password=«a b» remember=1"],
  [text, "GET / HTTP/1.1\nCookie: «a=1; b=2»\nAuthentication: «Key abc»\nAccept: */*"],
  [text, '<w:Password Type="a#Text">«x»</w:Password><apiKey><![CDATA[«a<b]c»]]></apiKey>'],
  [json, '{"cvv2":"«123»","otp_code":"«004211»","api_keys":["«a1»","«b2»"],"pin":"«1234»"}'],
  [json, `{"token":{"value":"«${key}»","kind":"bearer"},"credentials":{"user":"ada","pass":"«x»"}}`],
  [json, '[{"name":"password","value":"«x»"},{"value":"«y»","name":"api_key"},["authorization","«Basic X»"]]'],
  [json, '{"body":"{\\"client_secret\\":\\"«x»\\"}","user":{"Password":"«a\\"b»"}}'],
  [text, "/login?next=%2Fa%3Faccess_token%3D«abc»&b=1#id_token=«x»"],
  [text, 'Map(1) {"password" => "«X»"} <meta property="csrf-token" content=«X»>'],
  [text, '{"user":"ada","password":"«cut-sho»'],
];

export const lookAlikes = [
  [json, '{"token":{"symbol":"USDC","decimals":6},"nextToken":"a1b2c3d4e5f6a7b8c9","fromToken":"ETH","pass":17}'],
  [json, `{"token":"0x${"a1".repeat(20)}","auth":{"roles":["admin"]},"total_tokens":4000,"tokens":["to","be"]}`],
  [json, '{"errors":{"password":["too short"]},"password":["This field is required."]}'],
  [json, '{"errors":{"password":"est trop court"},"fields":["password","email"],"token":null}'],
  [json, '{"forgotPassword":"Lost it?","password":"Enter your password","passenger":"ada","pin_code":"560001"}'],
  [json, `{"id":"${card}","order_ids":["1","${card}"],"n":${card},"t":1700000000000000,"x":0.${card}}`],
  [json, `{"cvc_check":"pass","code":"card_declined","key":"${key}","publishable":"pk_test_${key}"}`],
  [json, '{"a":"password: ","b":"token=","c":"<input name=password value=","d":"x"}'],
  [json, `{"jsonwebtoken":"^9.0.3","csrf":["./dist/csrf"],"node_modules/cookie":{"integrity":"sha512-${key}"}}`],
  [json, '{"errors":{"password":"blank"},"max_token":128000,"secret":"{{ vault.key }}"}'],
  [form, "signature=Best+wishes%2C+Ada&pincode=560001&code=NO&key=name&author=ada"],
  [html, '<label>Password: <input type="password" name="password"></label><textarea name="signature">Ada</textarea>'],
  [html, '<a class="sk-fading-circle-animation-wrapper">Basic information</a><code>x</code>'],
  [script, 'throw Error("Invalid token: "+t.a+" x");a=x?"password":"text";b="/a?token="+t1+"&c"'],
  [script, 'a={SET_TOKEN:"SET_TOKEN",password:"Password",token:"keyword.control",credentials:"include"}'],
  // biome-ignore lint/suspicious/noTemplateCurlyInString: this is a sample of code.
  [script, "a=`Bearer ${t}`,b=`https://${u}:${p}@h`,e.password=n,c=4503599627370496"],
  [script, `if(a.startsWith("${pem("").split("\n")[0]}"))b(aVeryLongNameOfSomeVariable)`],
  [text, 'throw Error("Invalid token: "+t.a+" x")'],
  [text, 'Expected password: " and then more\nof the log'],
  [text, "SyntaxError: Unexpected token: }"],
  [text, "interface Login {\n  password: string;\n  token: this.token,\n}"],
  [text, `https://a.test:8080/orders/${card}?by=a@b.test`],
];
