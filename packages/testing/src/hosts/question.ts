/** The input of the tool with which most hosts let a model ask a multiple-choice question. */
export const colourQuestion: { questions: object[] } = {
  questions: [
    {
      header: "Colour",
      question: "Which colour?",
      multiSelect: false,
      options: [
        { label: "Red", description: "Warm" },
        { label: "Blue", description: "Cold" },
      ],
    },
  ],
};
