# The demo's made-up history. Model-written and model-labelled. It is played through the real desk, so what the
# agent answers, and every figure on the dashboard, is the agent's own doing.

staff: [Alex Sample, Sam Sample, Robin Sample]
first_names: [Amara, Bruno, Carmen, Dmitri, Elif, Farid, Greta, Hugo, Imani, Jonas, Keiko, Luca, Mina, Nils, Odile, Pablo, Quinn, Rosa, Sven, Tara, Umar, Vera, Wen, Yara, Zeno]
last_names: [Invented, Placeholder, Specimen, Madeup, Pretend]

# Asked once each over five weeks, under the source that answers them. Staff review and answer by that label.
everyday:
  cancel-subscription:
    - How do I cancel my subscription?
    - Where can I cancel Quill Sync?
    - What happens to my notes if I cancel my subscription?
    - How can I stop my subscription from renewing?
  change-email:
    - How do I change my email address?
    - I have a new email address. How do I put it on my account?
    - Can I change the email I sign in with?
  close-account:
    - How do I close my account?
    - What happens when I close my account?
  export-notes:
    - How do I export my notes as a PDF?
    - Can I export all my notebooks at once?
    - How do I get my notes off the tablet?
    - Which formats can I export my notes in?
    - Is there a way to export a notebook over USB?
  invoices-and-vat:
    - Where can I download my invoices?
    - How do I add a VAT number to my invoices?
    - My accountant needs invoices. Where do I find them?
    - Do your prices include VAT?
  not-charging:
    - My Quill is not charging
    - The tablet won't charge when I plug it in
    - Which charger should I use when the Quill is not charging?
    - The battery stays at zero although the cable is in
  notes-not-syncing:
    - My notes are not syncing
    - New pages don't show up in the phone app
    - Sync has stopped working on my tablet
  payment-methods:
    - Which payment methods do you accept?
    - Can I pay with PayPal?
    - How do I update my credit card?
    - What should I do if my payment is declined?
    - Can I pay in instalments?
  pen-not-writing:
    - My pen is not writing
    - The pen skips when I write
    - How do I replace the pen tip?
    - The pen stopped working this morning
  plans-and-prices:
    - How much does the Plus plan cost?
    - What is the difference between the Free and Plus plans?
    - How do I change my plan?
    - How much is the Family plan for a year?
    - What does the tablet cost?
  refund-times:
    - How long does a refund take?
    - How many days until a refund reaches my card?
    - How long do PayPal refunds take?
  reset-password:
    - How do I reset my password?
    - I forgot my password
    - The password reset email has not arrived
    - Where do I set a new password?
    - Forgot my password, how can I get back in?
  returns:
    - How long do I have to return a tablet?
    - Can I return a cover that I have opened?
    - How do I send something back?
    - Are returns free?
    - Can I return a Quill that was a gift?
  shipping:
    - How long does standard shipping take?
    - How much is express shipping?
    - Will I have to pay import duties?
    - What does shipping to Canada cost?
    - Is shipping free over a certain amount?
  tracking:
    - How do I track an order?
    - Where do I find a tracking number?
  two-step-sign-in:
    - How do I turn on two-step sign-in?
    - Can I use an authenticator app for two-step sign-in?
    - How do I turn off two-step sign-in?
  warranty:
    - How long is the warranty?
    - Does the warranty cover a cracked screen?
    - How do I make a warranty claim?
    - What does a screen repair cost?
    - Does the warranty pass to a new owner?
  opening-hours:
    - What are your support hours?
    - Are you open on Saturdays?
    - Is support open on public holidays?
    - What time do you open?
  gift-cards:
    - Do you have gift cards?
    - How do I redeem a gift card?
    - Do gift cards ever expire?
    - Can I pay for Plus with a gift card?
  student-discount:
    - Do you have a student discount?
    - I'm a teacher. Is there a discount for me?
    - How do I get the education price?
    - Can the student discount be combined with a promo code?
  shipping-countries:
    - Do you ship to Japan?
    - Which countries do you deliver to?
    - Can I order from New Zealand?
    - Do you ship to forwarding addresses?
  bulk-orders:
    - Is there a volume discount?
    - How do I get a quote for 25 tablets?
    - Can our school pay with a purchase order?
  supported-apps:
    - Is there a Linux app?
    - Does the app work on a Mac?
    - Is there an Android app?
    - Can I read my notes in a web browser?
  reading-files:
    - Can the Quill open EPUB files?
    - Can I read Kindle books on it?
    - How do I get a PDF onto the tablet?
    - Can I write on PDFs?
  left-handed:
    - Is there a left-handed mode?
    - Can I move the toolbar to the right side?
    - Will it work for a left-handed person?

# `at` is in hours before now, and each message follows `gap` hours after the last. `staff` is what they then did.
stories:
  - {who: Ada Sample, at: 700, says: ["How do I export my notes as a PDF?", "Perfect, thank you!"]}
  - {who: Ada Sample, at: 330, channels: [email], says: ["Do you sell gift cards?"]}
  - who: Ada Sample
    at: 50
    gap: 24.7
    channels: [chat, phone, email]
    says: ["My notes are not syncing", "Rang to say that the notes are still not syncing.", "My notes are still not syncing, and I have tried what you sent."]
    staff: {by: Sam Sample, note: "Her tablet last reached the server on Tuesday. I have asked engineering to look at her index."}
  - {who: Wen Fictional, at: 640, <<: &sync {gap: 22, channels: [chat, email], says: ["My notes are not syncing", "My notes are still not syncing. That didn't work.", "My notes still do not sync."], staff: {resolve: "We have repaired your sync index from our side. Tap Sync now once more.", one_off: true}}}
  - {who: Yara Fictional, at: 520, <<: *sync}
  - {who: Zeno Fictional, at: 400, <<: *sync}
  - {who: Elif Fictional, at: 250, <<: *sync}
  - {who: Greta Fictional, at: 610, says: ["Can I get my initials engraved on the pen?"], staff: {resolve: "We do not engrave pens or covers. Any engraver can mark the metal band of the pen, and that does not affect the warranty."}, approve: Engraving}
  - {who: Hugo Fictional, at: 420, says: ["Is the tablet waterproof?"], staff: {resolve: "The Quill is not waterproof. It survives light splashes, but keep it out of the rain and the bath."}}
  - {who: Imani Fictional, at: 260, says: ["Can I use the tablet on a plane?"], staff: {resolve: "Yes, you can use it for the whole flight. Swipe down from the top and turn on flight mode, and it may travel in your hand luggage."}}
  - {who: Jonas Fictional, at: 500, says: ["Do you have a trade-in programme for old tablets?"], staff: {resolve: "Not at the moment, sorry.", one_off: true}}
  - {who: Keiko Fictional, at: 300, channels: [email], says: ["Can I trade in my old tablet for a new one?"], staff: {resolve: "We have no trade-in programme yet, I'm afraid."}, reject: true}
  - {who: Luca Fictional, at: 140, says: ["Is there a trade-in scheme for old tablets?"], staff: {resolve: "Not yet, sorry."}, reject: true}
  - {who: Mina Fictional, at: 470, channels: [email], says: ["I want to make a formal complaint. The courier left my parcel in the rain."], staff: {resolve: "I'm sorry, Mina. A new one leaves today, and there is no need to send the wet one back.", one_off: true}}
  - {who: Nils Fictional, at: 380, says: ["Can I talk to a real person please?"], staff: {resolve: "Hello Nils, it was good to speak. Write any time.", one_off: true}}
  - {who: Odile Fictional, at: 200, says: ["Please refund my yearly plan, I renewed by mistake."], staff: {resolve: "That is done, Odile.", one_off: true}}
  - {who: Pablo Fictional, at: 20, channels: [email], says: ["Please change the delivery address of my order QF-10602."], staff: {by: Alex Sample, reply: "Of course, Pablo. Which address should it go to?"}}
  - {who: Dev Sample, at: 3.2, channels: [email], says: ["How do I add our VAT number to the invoices?"], staff: {by: Alex Sample}}
  - {who: Quinn Fictional, at: 2.1, says: ["Will there be a model with a colour screen?"], verified: false}
  - {who: Rosa Fictional, at: 1.4, channels: [email], says: ["I am furious. This is the second pen that has stopped writing, and your support has been useless."]}
  - {who: Sven Fictional, at: 0.3, says: ["This is outrageous. I need my notes for an exam in an hour, your useless update wiped them, and I want to make a formal complaint right now!"]}

# Played in the terminal.
live:
  - {who: Tara Fictional, says: ["Is there a discount for students?", "Great, thanks!"]}
  - {who: Umar Fictional, channels: [chat, chat, email], says: ["My notes are not syncing to my phone", "That didn't work", "My notes still won't sync"]}
  - {who: Ben Sample, says: ["I was charged twice for my Plus plan"]}
  - {who: Ada Sample, says: ["The tablet is not for me. Please refund my order."]}
  - {who: Elle Sample, says: ["Can you cancel my order?", "The cover"]}
  - {who: Vera Fictional, says: ["Somebody else has got into my account"]}
