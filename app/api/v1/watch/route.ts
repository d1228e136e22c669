import { route } from '@/app/api/_shared/route'
import { listFlags } from '@/lib/triage/watch/flags'

export const GET = route<object>(async () => ({ flags: await listFlags() }))
