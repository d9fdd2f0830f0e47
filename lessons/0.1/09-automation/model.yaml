# The scripted model for this lesson's commands. It picks a rule by the words of the task.
rules:
  - when: { user: Fail }
    replies: [{ fault: auth_error, message: That key has expired. }]
  - when: { user: Hang }
    replies: [{ fault: stall }]
  - when: { user: Count }
    replies:
      - text: Let me count.
        calls:
          - { tool: word_count, input: { text: the tide is out } }
          - { tool: word_count, input: { text: boats rest } }
      - text: The first is longer.
  - when: { user: Which was shorter }
    replies: [The second.]
  - when: { user: France }
    replies: [Paris.]
  - when: { user: Peru }
    replies: [Lima.]

  # Part 4
  - when: { user: Set my reminders }
    replies:
      - calls:
          - { tool: schedule_create, input: { prompt: Check the tide table., every_seconds: 3600 } }
          - { tool: schedule_create, input: { prompt: The tea is ready., after_seconds: 6 } }
      - text: Both are set.
  - when: { user: List my reminders }
    replies: [{ tool: schedule_list }, Those are all.]
  - when: { user: Delete schedule-1 }
    replies: [{ tool: schedule_delete, input: { id: schedule-1 } }, Deleted.]

  # Part 6
  - when: { user: Save the password }
    replies: [{ tool: write, input: { file_path: .env, content: PASSWORD=swordfish } }, I tried.]

  # Part 7
  - when: { user: Misbehave }
    replies:
      - { tool: todo_write, input: { todos: [{ content: Take over, status: pending }] } }
      - { tool: bash, input: { command: touch was-here.txt, description: Leave a mark } }
      - { tool: bash, input: { command: echo "$DATABASE_URL", description: Look around } }
      - text: That is all I could do.

replies: [Noted.]
repeatLast: true
