import { UnitList } from '@/components/triage/units/unit-list'
import { assigneeChoices } from '@/lib/platform/accounts/assignees'
import { hasRole } from '@/lib/platform/accounts/roles'
import { listUnits } from '@/lib/triage/units/units'
import { settingsPage, settingsTitle } from '../settings-page'
import { addUnitsAction, deleteUnitAction, updateUnitAction } from './actions'

export const generateMetadata = settingsTitle('units')

export default settingsPage('units', async (actor) => {
  const [units, choices] = await Promise.all([listUnits(), assigneeChoices()])
  const actions = { add: addUnitsAction, update: updateUnitAction, remove: deleteUnitAction }
  return <UnitList units={units} choices={choices} actions={hasRole(actor, 'analyst') ? actions : null} />
})
