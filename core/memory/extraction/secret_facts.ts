/** A fact is copied into prompts, articles and exports, so none may hold a secret, whatever the model thinks. */
import { redactWidely, secretIn, type Secrets } from "../../home/secrets.ts";

const CREDENTIAL =
  /\b(?:pass(?:word|code|phrase|wort|wd)s?(?! manager)|kennwort|mot de passe|contraseña|senha|pwd|pin|puk|cv[vc]|otp|ssn|iban|(?:api|secret|private|access|licen[cs]e|recovery|wi-?fi) (?:key|token)|(?:door|gate|alarm|safe|lock|security|access|backup|recovery|verification|2fa) (?:code|combination)s?|(?:seed|recovery) (?:phrase|words)|(?:card|account|passport|social security) number|(?:code|combination|token|key|login)\b[^.]{0,40}\bis:? \S*\d{3})/iu;

/** A run of digits as long as a payment card's, that passes Luhn's check. */
function holdsCardNumber(text: string): boolean {
  return [...text.matchAll(/(?<![\d+])\d(?:[ -]?\d){12,18}(?!\d)/g)].some(([number]) => {
    const digits = [...number.replace(/\D/g, "")].reverse().map((digit, i) => Number(digit) * (1 + i % 2));
    return digits.reduce((sum, digit) => sum + (digit > 9 ? digit - 9 : digit), 0) % 10 === 0;
  });
}

export function holdsSecret(text: string, secrets: Secrets): boolean {
  const named = [...text.replaceAll("_", " ").matchAll(new RegExp(CREDENTIAL, "giu"))]
    // "Pin" also starts "pineapple".
    .some(({ 0: words, index }) => /\d$/.test(words) || !/\p{L}/u.test(text[index + words.length] ?? ""));
  return named || holdsCardNumber(text) || secretIn(text, secrets) !== undefined ||
    redactWidely(text, secrets) !== text;
}
