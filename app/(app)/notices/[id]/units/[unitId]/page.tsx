import type { Metadata } from 'next'
import { getTimeZone, getTranslations } from 'next-intl/server'
import { cache, type ReactNode } from 'react'
import { orNotFound } from '@/app/_shared/page'
import { requireActor } from '@/app/_shared/session'
import { readHostsAction } from '@/app/(app)/runs/[id]/actions'
import { ReplyForm } from '@/components/triage/reply/reply-form'
import { MoveDueButton } from '@/components/triage/units/notice-unit-controls'
import { Callout } from '@/components/ui/callout'
import { Link } from '@/components/ui/link'
import { PAGE_TITLE, PageFrame } from '@/components/ui/shell/page-frame'
import { wallMinute } from '@/lib/base/time'
import { hasRole } from '@/lib/platform/accounts/roles'
import { getUnitReply } from '@/lib/triage/notices/unit-reply'

interface Props {
  params: Promise<{ id: string; unitId: string }>
}

const load = cache(async (id: string, unitId: string) => {
  const actor = await requireActor(`/notices/${id}/units/${unitId}`)
  return { actor, reply: await orNotFound(getUnitReply(id, unitId)) }
})

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  const { id, unitId } = await params
  return { title: (await load(id, unitId)).reply.unit }
}

/** What a unit's link shows, for its contact who is signed in, or for whoever takes its answers by telephone. */
export default async function UnitReplyPage({ params }: Props): Promise<ReactNode> {
  const { id, unitId } = await params
  const [{ actor, reply }, t, zone] = await Promise.all([load(id, unitId), getTranslations(), getTimeZone()])
  const { unit, title, dueAt, respondent, flaws } = reply
  const mayAnswer = hasRole(actor, 'analyst')
  return (
    <PageFrame className="max-w-3xl">
      <div className="wrap-anywhere space-y-1">
        <Link href={`/notices/${id}`} className="text-accent hover:underline">
          {title ?? t('notices.untitled')}
        </Link>
        <h1 className={PAGE_TITLE}>{unit}</h1>
        <div className="flex flex-wrap items-center gap-x-4 gap-y-1 text-muted">
          {dueAt && <span>{t('answerLink.due', { time: wallMinute(new Date(dueAt), zone) })}</span>}
          {respondent && (
            <span>
              {t('reply.respondent', { name: [respondent.name, respondent.phone].join(' ').trim() })}
            </span>
          )}
          {mayAnswer && flaws.length > 0 && <MoveDueButton noticeId={id} unitId={unitId} due={dueAt} />}
        </div>
      </div>
      {flaws.length === 0 && <Callout>{t('reply.notSent')}</Callout>}
      <ReplyForm reply={reply} via={mayAnswer ? { readHosts: readHostsAction } : null} />
    </PageFrame>
  )
}
