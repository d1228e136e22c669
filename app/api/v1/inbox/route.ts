import { readQuery } from '@/app/api/_shared/query'
import { QUERIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { getInbox } from '@/lib/report/editions/inbox'

export const GET = route<object>(({ actor, query }) => getInbox(actor, readQuery(query, QUERIES.inbox)))
