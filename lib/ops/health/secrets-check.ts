import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { listSecrets } from '@/lib/platform/secrets/secrets'
import { tally } from '@/lib/workflow/gate-result'
import type { Check } from './check'

export const SECRETS_CHECK: Check = {
  id: 'secrets',
  title: { en: 'Secrets list the hosts that they may go to', zh: '密钥均已列出允许发往的主机' },
  group: 'content',
  needsDatabase: true,
  async prove() {
    const secrets = await listSecrets(COMMAND_LINE)
    if (secrets.length === 0) return { absent: { en: 'No secret is stored.', zh: '尚未保存密钥。' } }
    return tally(
      secrets.map(
        ({ name, hosts }) =>
          hosts.length === 0 && {
            en: `The secret ${name} lists no hosts. Add them under Settings → Secrets.`,
            zh: `密钥 ${name} 未列出主机。请在“设置 → 密钥”中填写。`,
          },
      ),
    )
  },
}
