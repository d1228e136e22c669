import { useTranslations } from 'next-intl'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { ENGINE, STRANGER } from '@/lib/platform/db/audit'

/** The authors who have no account: each one's name in the log, and in the reader's language. */
export function useAuthorNames(): Map<string, string> {
  const t = useTranslations('audit')
  return new Map([
    [ENGINE.name, ENGINE.name],
    [COMMAND_LINE.name, t('commandLine')],
    [STRANGER.name, t('stranger')],
  ])
}
