plugins: [..]
profile: web

scenarios:
  - name: the model asks for a tide
    task: When is high water in Dover?
    model:
      - { tool: high_water, input: { port: Dover } }
      - Just before noon.
    expect:
      calls: [{ tool: high_water, result: High at 11:47 in Dover }]

  - name: the user asks for a port with no table
    command: /tide Atlantis
    expect: { error: No table for Atlantis. }

  - name: the home port is kept across a restart
    turns:
      - command: /tide
        expect: { final: High at 06:12 in Brest }
      - settings: { tides: { port: Dover } }
      - restart: true
        command: /tide
        expect: { final: High at 11:47 in Dover }

  - name: the panel shows the home port, and the form sets it
    model: [Hello.]
    turns:
      - page:
          - send: Hello?
          - see: 'Home port: Brest'
          - open: settings
          - click: { role: button, name: Dover }
          - see: Tides are for Dover
      - command: /tide
        expect: { final: High at 11:47 in Dover }
