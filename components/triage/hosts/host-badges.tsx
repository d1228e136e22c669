import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge, type Tone } from '@/components/ui/badge'
import type { Finding } from '@/lib/base/finding'
import type { HostStatus } from '@/lib/triage/rules/case'

const STATUS_TONES: Record<HostStatus, Tone> = {
  affected: 'danger',
  mitigated: 'warning',
  fixed: 'good',
  not_affected: 'neutral',
  unknown: 'unknown',
}
const EXPOSURE_TONES: Record<Finding, Tone> = { yes: 'warning', no: 'neutral', unknown: 'unknown' }

export function HostStatusBadge({ status }: { status: HostStatus }): ReactNode {
  return <Badge tone={STATUS_TONES[status]}>{useTranslations('hosts.statuses')(status)}</Badge>
}

export function ExposureBadge({ exposure }: { exposure: Finding }): ReactNode {
  return <Badge tone={EXPOSURE_TONES[exposure]}>{useTranslations('finding')(exposure)}</Badge>
}
