import { AppError } from '@/lib/base/errors'
import { isHostPattern } from './host-pattern'

export function hostsFromEnvironment(): string[] {
  const entries = (process.env.PAICHA_ALLOWED_HOSTS ?? '').split(/[\s,]+/).filter(Boolean)
  const wrong = entries.find((entry) => !isHostPattern(entry))
  if (wrong === undefined) return entries
  throw new AppError('invalid-environment', {
    en: `PAICHA_ALLOWED_HOSTS must list hosts, host:port pairs or CIDR ranges, not "${wrong}".`,
    zh: `PAICHA_ALLOWED_HOSTS 须为主机、主机:端口或 CIDR 网段的列表，“${wrong}”不符合要求。`,
  })
}
