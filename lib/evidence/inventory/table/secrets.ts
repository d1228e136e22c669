import { wordOf } from '@/lib/triage/rules/host-input/cells'
import { isSecretHeading as mentionsSecret } from '@/lib/triage/rules/host-input/columns'

/** Ledgers keep passwords under these too. */
const INDIRECT =
  /(登[录陆]|认证|[账帐][号户])(信息|凭)|连接(字符)?串|授权码|密$|mima|passwor|kennwort|パスワード|connectionstring|^(ak\/?sk|sk|pin码?|auth|enable|login(info|details)?)$/

export function isSecretHeading(heading: string): boolean {
  const word = wordOf(heading)
  return mentionsSecret(heading) || (INDIRECT.test(word) && !/[涉保加]密$/.test(word))
}
