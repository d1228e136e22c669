import type { Metadata } from 'next'
import { cookies } from 'next/headers'
import { getLocale, getTimeZone, getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { LinkForm } from '@/components/triage/inbox/link-form'
import { ReplyForm } from '@/components/triage/reply/reply-form'
import { Callout } from '@/components/ui/callout'
import { Logo } from '@/components/ui/shell/logo'
import { PAGE_TITLE, PageFrame } from '@/components/ui/shell/page-frame'
import { Preferences } from '@/components/ui/shell/preferences'
import { THEME_COOKIE, themeOf } from '@/components/ui/shell/theme'
import { DraftsOf } from '@/components/ui/use-draft'
import { wallClock } from '@/lib/base/time'
import { viewLink } from '@/lib/triage/inbox/link-holder'

export async function generateMetadata(): Promise<Metadata> {
  const title = (await getTranslations('answerLink'))('title')
  return { title, referrer: 'no-referrer', robots: { index: false, follow: false } }
}

/** Needs no account: the token in its address is the credential. */
export default async function AnswerPage({
  params,
}: {
  params: Promise<{ token: string }>
}): Promise<ReactNode> {
  const [{ token }, t, language, timeZone] = await Promise.all([
    params,
    getTranslations('answerLink'),
    getLocale(),
    getTimeZone(),
  ])
  const { ended, content, reply } = await viewLink(token)
  const moment = (time: string): string => wallClock(new Date(time), timeZone).slice(0, 16).replace('T', ' ')
  const about = content ?? reply
  const notes = about && [
    about.organisation && t('from', { name: about.organisation }),
    about.unit && t('for', { name: about.unit }),
    about.dueAt && t('due', { time: moment(about.dueAt) }),
    !ended && t('until', { time: moment(about.expiresAt) }),
  ]
  return (
    <PageFrame className="max-w-2xl space-y-4 py-4">
      <div className="flex items-center gap-1">
        <Logo />
        <span className="flex-1" />
        <Preferences theme={themeOf((await cookies()).get(THEME_COOKIE)?.value)} />
      </div>
      <div className="wrap-anywhere space-y-1">
        <h1 className={PAGE_TITLE}>{content?.title[language] ?? reply?.title ?? t('title')}</h1>
        <p className="flex flex-wrap gap-x-4 text-muted">
          {notes?.map((note) => note && <span key={note}>{note}</span>)}
        </p>
      </div>
      {ended && (
        <Callout tone={ended.code === 'link-used' ? 'good' : 'warning'}>{ended.message[language]}</Callout>
      )}
      {/* Drafts go by the question and not the link, so that a new link finds them. */}
      <DraftsOf owner="link">
        {content && <LinkForm token={token} content={content} />}
        {reply && <ReplyForm reply={reply} via={{ token }} />}
      </DraftsOf>
    </PageFrame>
  )
}
