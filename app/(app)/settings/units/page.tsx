import type { ReactNode } from 'react'
import { requireActor } from '@/app/_shared/session'
import { UnitList } from '@/components/triage/units/unit-list'
import { assigneeChoices } from '@/lib/platform/accounts/assignees'
import { hasRole } from '@/lib/platform/accounts/roles'
import { listUnits } from '@/lib/triage/units/units'
import { titleOf } from '../title'
import { addUnitsAction, deleteUnitAction, updateUnitAction } from './actions'

export const generateMetadata = titleOf('units')

export default async function UnitsPage(): Promise<ReactNode> {
  const actor = await requireActor('/settings/units')
  const [units, choices] = await Promise.all([listUnits(), assigneeChoices()])
  const actions = { add: addUnitsAction, update: updateUnitAction, remove: deleteUnitAction }
  return <UnitList units={units} choices={choices} actions={hasRole(actor, 'analyst') ? actions : null} />
}
