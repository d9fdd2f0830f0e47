// Which names mark a value as a secret. `apiKey`, `api-key` and `API_KEY` read alike.

const ANYWHERE = /(?:^|_)(?:API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?)(?:$|_)/i
const AT_THE_END = /(?:(?:^|_)(?:KEYS?|AUTH|PASS|PIN|TOKENS|CREDENTIALS?|COOKIES)|_PWD|(?:APIKEY|SECRET|PASSWORD)S)$/i
const SURELY =
  /(?:(?:API|ACCESS|PRIVATE|SECRET|SIGNING)_?KEY|TOKEN|SECRET|PASSW(?:OR)?D|PASSPHRASE|AUTHORIZATION|(?:^|_)COOKIE)$/i

/** `apiKeyEnv` holds the name of a variable. */
const REFERENCE = /_(?:ENV|ENV_VAR|REF)$/i

export function inWords(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])|[- ]/g, '_')
}

/** For a variable or a setting, where a name such as `key` seldom means anything else. */
export function isSecretSetting(name: string): boolean {
  const words = inWords(name)
  return endsAsSecret(name) || (ANYWHERE.test(words) && (name === words || !REFERENCE.test(words)))
}

/** For a setting that is a number, a list or a map. `tokenBudget` is about tokens, and is not one. */
export function endsAsSecret(name: string): boolean {
  return isSecretField(name) || AT_THE_END.test(inWords(name))
}

/** For a field of any data, where `key` is an everyday word. */
export function isSecretField(name: string): boolean {
  return SURELY.test(inWords(name))
}
