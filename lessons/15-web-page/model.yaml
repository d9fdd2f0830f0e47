- tool: wave_height
  input: { buoy: Ouessant }
- tool: wave_height
  input: { buoy: lost at sea }
- text: One buoy answered.
