import { LetterheadForm } from '@/components/admin/settings/letterhead-form'
import { getLetterhead } from '@/lib/triage/settings'
import { setLetterheadAction } from '../actions'
import { settingsPage, settingsTitle } from '../settings-page'

export const generateMetadata = settingsTitle('letterhead')

export default settingsPage('letterhead', async ({ role }) => {
  const letterhead = await getLetterhead()
  return (
    <LetterheadForm
      letterhead={letterhead}
      timeZones={Intl.supportedValuesOf('timeZone')}
      save={role === 'admin' ? setLetterheadAction.bind(null, letterhead) : null}
    />
  )
})
