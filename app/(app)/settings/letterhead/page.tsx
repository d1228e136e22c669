import type { ReactNode } from 'react'
import { requireActor } from '@/app/_shared/session'
import { LetterheadForm } from '@/components/admin/settings/letterhead-form'
import { getLetterhead } from '@/lib/triage/settings'
import { setLetterheadAction } from '../actions'
import { titleOf } from '../title'

export const generateMetadata = titleOf('letterhead')

export default async function LetterheadPage(): Promise<ReactNode> {
  const { role } = await requireActor('/settings/letterhead')
  const letterhead = await getLetterhead()
  return (
    <LetterheadForm
      letterhead={letterhead}
      timeZones={Intl.supportedValuesOf('timeZone')}
      save={role === 'admin' ? setLetterheadAction.bind(null, letterhead) : null}
    />
  )
}
