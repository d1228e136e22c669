import { IntelImport } from '@/components/admin/settings/intel-import'
import { IntelStock } from '@/components/admin/settings/intel-stock'
import { listUnfinishedImports } from '@/lib/evidence/intel/import/checkpoints'
import { listStock } from '@/lib/evidence/intel/overview'
import { listSourceSetups } from '@/lib/evidence/intel/setup'
import { hasRole } from '@/lib/platform/accounts/roles'
import { environment } from '@/lib/platform/config/environment'
import { settingsPage, settingsTitle } from '../settings-page'
import { listImportsAction, setSourceAction, testSourceAction } from './actions'

export const generateMetadata = settingsTitle('intelligence')

export default settingsPage('intelligence', async (actor) => {
  const [stock, setups, unfinished] = await Promise.all([
    listStock(),
    hasRole(actor, 'admin') ? listSourceSetups(actor) : [],
    listUnfinishedImports(),
  ])
  return (
    <>
      <IntelStock
        {...{ stock, setups }}
        offline={environment().offline}
        save={setSourceAction}
        test={testSourceAction}
      />
      {hasRole(actor, 'analyst') && <IntelImport unfinished={unfinished} listImports={listImportsAction} />}
    </>
  )
})
