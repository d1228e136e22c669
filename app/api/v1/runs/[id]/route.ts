import { route } from '@/app/api/_shared/route'
import { runReply } from '@/app/api/_shared/run-reply'

export const GET = route((call) => runReply(call, async () => call.params.id))
