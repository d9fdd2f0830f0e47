import { defineLesson } from 'dsh-kit'
import { doors } from '../../09-automation/grader/doors.ts'
import { operating } from '../../09-automation/grader/operating.ts'
import { python } from './grader/python.ts'
import { gradeLife } from './grader/schedule.ts'
import { scheduleWith } from '../../09-automation/grader/schedule.ts'
import { sdk } from '../../09-automation/grader/sdk.ts'
import { shell } from '../../09-automation/grader/shell.ts'
import { webhook } from '../../09-automation/grader/webhook.ts'

export default defineLesson({
  title: 'Automation',
  parts: [shell, sdk, python, scheduleWith(gradeLife), webhook, doors, operating],
  demo: { task: 'Count both phrases.', script: 'model.yaml', patches: ['lib/word-count.patch.yml'], wire: 'messages' },
})
