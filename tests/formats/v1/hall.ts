export const NAVIGATION_DECLARATION = {
  app: "hall",
  routes: [
    {
      path: "/",
      component: "Home",
      entryPoint: "home",
      uiStates: [
        {
          id: "home.base",
          search: {},
          description: "Home",
          actions: [
            {
              id: "lamp.toggle",
              label: "lamp",
              behavior: "toggle"
            },
            {
              id: "fan.toggle",
              label: "fan",
              behavior: "toggle"
            }
          ]
        }
      ]
    }
  ],
  transitions: []
} as const;
