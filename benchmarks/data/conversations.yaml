- name: dishwasher-bare-follow-ups
  turns:
    - {text: "My dishwasher stops mid cycle and flashes a tap symbol", channel: chat, after: 0, issue: A}
    - {text: "checked that, it's open", channel: chat, after: 4, issue: A}
    - {text: "still the same", channel: chat, after: 6, issue: A}
- name: gym-price-short-answers
  turns:
    - {text: "How much is a gym membership?", channel: chat, after: 0, issue: A}
    - {text: "the off-peak one", channel: chat, after: 1, issue: A}
    - {text: "and if I pay for the year?", channel: chat, after: 2, issue: A}
- name: airline-bag-chased
  turns:
    - {text: "My suitcase did not arrive on the flight from Lisbon last night. It is grey with a yellow strap.", channel: email, after: 0, issue: A}
    - {text: "Any news?", channel: email, after: 1500, issue: A}
    - {text: "It has been three days now. Please update me.", channel: email, after: 2800, issue: A}
- name: vpn-details-on-request
  turns:
    - {text: "The VPN disconnects every few minutes", channel: chat, after: 0, issue: A}
    - {text: "Windows 11", channel: chat, after: 2, issue: A}
    - {text: "since yesterday I think", channel: chat, after: 1, issue: A}
    - {text: "nope, didn't help", channel: chat, after: 9, issue: A}
- name: bank-code-follow-ups
  turns:
    - {text: "hello", channel: chat, after: 0, issue: A}
    - {text: "I'm not getting the text with my sign-in code", channel: chat, after: 1, issue: A}
    - {text: "yes that's the right number", channel: chat, after: 3, issue: A}
    - {text: "nothing yet", channel: chat, after: 5, issue: A}
- name: florist-asks-for-person
  turns:
    - {text: "The bouquet I sent my aunt arrived wilted", channel: chat, after: 0, issue: A}
    - {text: "that's not good enough", channel: chat, after: 3, issue: A}
    - {text: "let me talk to a person", channel: chat, after: 1, issue: A}
- name: payroll-next-day-result
  turns:
    - {text: "The payslip export fails with a timeout when I select all employees.", channel: email, after: 0, issue: A}
    - {text: "I'll try that tonight and let you know.", channel: email, after: 180, issue: A}
    - {text: "Tried it, no luck I'm afraid.", channel: email, after: 1100, issue: A}
- name: boiler-back-after-two-days
  turns:
    - {text: "Caller says the boiler pressure keeps dropping to zero and the heating cuts out.", channel: phone, after: 0, issue: A}
    - {text: "it's happening again", channel: chat, after: 2900, issue: A}
    - {text: "I already topped it up twice", channel: chat, after: 3, issue: A}
- name: bookshop-return-questions
  turns:
    - {text: "Can I return a cookbook I was given?", channel: chat, after: 0, issue: A}
    - {text: "what if I don't have the receipt?", channel: chat, after: 2, issue: A}
    - {text: "how long do I have?", channel: chat, after: 2, issue: A}
    - {text: "ok great", channel: chat, after: 1, issue: A}
- name: insurer-claim-chased-elsewhere
  turns:
    - {text: "I submitted a claim for a cracked windscreen last week and would like to know its status.", channel: email, after: 0, issue: A}
    - {text: "hi, any update on my email?", channel: chat, after: 3000, issue: A}
    - {text: "Calling to find out whether the windscreen claim has been approved.", channel: phone, after: 1400, issue: A}
- name: headphones-fragments
  turns:
    - {text: "hi", channel: chat, after: 0, issue: A}
    - {text: "so my headphones", channel: chat, after: 0, issue: A}
    - {text: "the right side", channel: chat, after: 0, issue: A}
    - {text: "crackles whenever I turn my head", channel: chat, after: 1, issue: A}
- name: takeaway-fragments
  turns:
    - {text: "just got my food", channel: chat, after: 0, issue: A}
    - {text: "and the curry is missing", channel: chat, after: 0, issue: A}
    - {text: "the lamb one", channel: chat, after: 0, issue: A}
    - {text: "order 5182", channel: chat, after: 1, issue: A}
- name: energy-fragments
  turns:
    - {text: "question about my bill", channel: chat, after: 0, issue: A}
    - {text: "it says estimated", channel: chat, after: 0, issue: A}
    - {text: "but I sent you a reading", channel: chat, after: 1, issue: A}
    - {text: "on the 3rd", channel: chat, after: 0, issue: A}
    - {text: "can you redo it", channel: chat, after: 1, issue: A}
- name: game-fragments-typos
  turns:
    - {text: "yo", channel: chat, after: 0, issue: A}
    - {text: "game keeps crashin", channel: chat, after: 0, issue: A}
    - {text: "on the ice level", channel: chat, after: 0, issue: A}
    - {text: "rite after the cutscene", channel: chat, after: 0, issue: A}
    - {text: "ps5 btw", channel: chat, after: 1, issue: A}
- name: hotel-fragments-then-topic
  turns:
    - {text: "I have a room booked for Friday", channel: chat, after: 0, issue: A}
    - {text: "need to make it Saturday instead", channel: chat, after: 0, issue: A}
    - {text: "same room type", channel: chat, after: 0, issue: A}
    - {text: "Also I never got an invoice for my stay in January", channel: chat, after: 5, issue: B}
- name: bank-card-fragments
  turns:
    - {text: "help", channel: chat, after: 0, issue: A}
    - {text: "lost my card", channel: chat, after: 0, issue: A}
    - {text: "think I left it on the train", channel: chat, after: 0, issue: A}
    - {text: "can you freeze it", channel: chat, after: 1, issue: A}
- name: sofa-mail-afterthoughts
  turns:
    - {text: "The sofa delivered today has a tear along the back seam.", channel: email, after: 0, issue: A}
    - {text: "Sorry, forgot the photo. Attached now.", channel: email, after: 2, issue: A}
    - {text: "And the order number is SF-20931.", channel: email, after: 6, issue: A}
- name: two-fragmented-topics
  turns:
    - {text: "my router", channel: chat, after: 0, issue: A}
    - {text: "has a red light and no internet", channel: chat, after: 0, issue: A}
    - {text: "different thing", channel: chat, after: 8, issue: B}
    - {text: "I want to change my direct debit date", channel: chat, after: 0, issue: B}
    - {text: "to the 1st", channel: chat, after: 0, issue: B}
- name: course-fragments-correction
  turns:
    - {text: "I can't download my certificate", channel: chat, after: 0, issue: A}
    - {text: "for the statistics course", channel: chat, after: 0, issue: A}
    - {text: "sorry, I mean the probability one", channel: chat, after: 1, issue: A}
    - {text: "button is greyed out", channel: chat, after: 0, issue: A}
- name: scooter-angry-fragments
  turns:
    - {text: "seriously", channel: chat, after: 0, issue: A}
    - {text: "you charged me 38 euros", channel: chat, after: 0, issue: A}
    - {text: "for a ten minute ride", channel: chat, after: 0, issue: A}
    - {text: "TEN MINUTES", channel: chat, after: 0, issue: A}
    - {text: "fix it", channel: chat, after: 1, issue: A}
- name: clothes-three-easy-questions
  turns:
    - {text: "Do you ship to Iceland?", channel: chat, after: 0, issue: A}
    - {text: "How should I wash the merino jumpers?", channel: chat, after: 2, issue: B}
    - {text: "Do you sell gift cards?", channel: chat, after: 2, issue: C}
- name: streaming-password-then-price
  turns:
    - {text: "How do I reset my password?", channel: chat, after: 0, issue: A}
    - {text: "What does the 4K plan cost?", channel: chat, after: 5, issue: B}
    - {text: "per month I mean", channel: chat, after: 1, issue: B}
- name: mobile-signal-then-address
  turns:
    - {text: "I have had no signal at home since Monday", channel: chat, after: 0, issue: A}
    - {text: "yes I restarted it", channel: chat, after: 3, issue: A}
    - {text: "I also need to update my postal address", channel: chat, after: 4, issue: B}
    - {text: "it's 12 Alder Row now", channel: chat, after: 1, issue: B}
- name: crm-import-then-invoice
  turns:
    - {text: "Good morning", channel: chat, after: 0, issue: A}
    - {text: "Importing contacts fails on row 200 each time", channel: chat, after: 1, issue: A}
    - {text: "While I'm here, where can I find last month's invoice?", channel: chat, after: 7, issue: B}
- name: pet-shop-order-then-login
  turns:
    - {text: "Where's my dog food? It was due yesterday", channel: chat, after: 0, issue: A}
    - {text: "how do I turn on two step login", channel: chat, after: 4, issue: B}
    - {text: "can I use an app for that instead of texts?", channel: chat, after: 2, issue: B}
- name: rail-refund-then-bike
  turns:
    - {text: "My train was 70 minutes late, how do I claim compensation?", channel: chat, after: 0, issue: A}
    - {text: "it was a return ticket", channel: chat, after: 2, issue: A}
    - {text: "Do I need to reserve a space for a bicycle?", channel: chat, after: 3, issue: B}
- name: optician-complaint-then-hours
  turns:
    - {text: "The assistant in your high street shop was really dismissive to me today", channel: chat, after: 0, issue: A}
    - {text: "around 11, at the front desk", channel: chat, after: 2, issue: A}
    - {text: "What time does the retail park branch close on Sundays?", channel: chat, after: 5, issue: B}
- name: cloud-three-topics
  turns:
    - {text: "Photo uploads are stuck on my phone", channel: chat, after: 0, issue: A}
    - {text: "Can I pay with PayPal?", channel: chat, after: 6, issue: B}
    - {text: "How do I change my display name?", channel: chat, after: 3, issue: C}
    - {text: "will other people see the old one?", channel: chat, after: 1, issue: C}
- name: car-hire-deposit-then-seat
  turns:
    - {text: "When do I get my deposit back from last week's rental?", channel: chat, after: 0, issue: A}
    - {text: "it was on a credit card", channel: chat, after: 2, issue: A}
    - {text: "For my next trip, do you have child seats?", channel: chat, after: 3, issue: B}
    - {text: "she's three", channel: chat, after: 1, issue: B}
- name: grocer-two-mails
  turns:
    - {text: "Two of the eggs in today's delivery were smashed.", channel: email, after: 0, issue: A}
    - {text: "Please take me off your marketing text messages.", channel: email, after: 15, issue: B}
    - {text: "To be clear, I still want the emails, only the texts should stop.", channel: email, after: 60, issue: B}
- name: billing-vat-then-card
  turns:
    - {text: "I need our VAT number added to the invoices", channel: chat, after: 0, issue: A}
    - {text: "it's on the account page already", channel: chat, after: 2, issue: A}
    - {text: "Our company card expires next month, how do I replace it?", channel: chat, after: 4, issue: B}
- name: billing-double-charge-then-discount
  turns:
    - {text: "I was charged twice for May", channel: chat, after: 0, issue: A}
    - {text: "9.99 both times", channel: chat, after: 1, issue: A}
    - {text: "Do you have a student rate?", channel: chat, after: 5, issue: B}
    - {text: "I'm part time, does that count?", channel: chat, after: 1, issue: B}
- name: technical-two-tv-faults
  turns:
    - {text: "The remote won't pair with the TV", channel: chat, after: 0, issue: A}
    - {text: "ok that's paired now", channel: chat, after: 4, issue: A}
    - {text: "The picture has a green stripe down the left side", channel: chat, after: 2, issue: B}
    - {text: "on every channel", channel: chat, after: 3, issue: B}
- name: technical-two-software-faults
  turns:
    - {text: "Calendar invites show up an hour late", channel: chat, after: 0, issue: A}
    - {text: "Another bug: attachments over 5 MB won't open", channel: chat, after: 5, issue: B}
    - {text: "PDFs mostly", channel: chat, after: 2, issue: B}
- name: account-email-then-family
  turns:
    - {text: "How can I change my login email?", channel: chat, after: 0, issue: A}
    - {text: "How do I remove my ex-flatmate's profile?", channel: chat, after: 4, issue: B}
    - {text: "will he be notified?", channel: chat, after: 2, issue: B}
- name: faq-campsite-questions
  turns:
    - {text: "Are campfires allowed on the site?", channel: chat, after: 0, issue: A}
    - {text: "even in a raised fire pit?", channel: chat, after: 1, issue: A}
    - {text: "What time is check-out?", channel: chat, after: 2, issue: B}
    - {text: "Is there a bus from the station?", channel: chat, after: 2, issue: C}
- name: complaints-driver-and-calls
  turns:
    - {text: "I want to complain about your driver, who reversed over my flower bed on Tuesday.", channel: email, after: 0, issue: A}
    - {text: "I am fed up with your sales team ringing me at dinner time. It has been four times this week.", channel: email, after: 1600, issue: B}
    - {text: "Nobody has responded about the damage your van did to my garden.", channel: email, after: 1500, issue: A}
- name: billing-refund-then-upgrade
  turns:
    - {text: "I returned a keyboard two weeks ago and have not had the refund.", channel: email, after: 0, issue: A}
    - {text: "What would it cost to move my membership up to the premium tier?", channel: email, after: 2000, issue: B}
    - {text: "Would that start straight away?", channel: email, after: 200, issue: B}
- name: technical-two-appliances
  turns:
    - {text: "Washing machine will not spin and leaves the clothes soaking.", channel: phone, after: 0, issue: A}
    - {text: "The tumble dryer makes a loud squeal when it starts.", channel: phone, after: 2900, issue: B}
    - {text: "about the squealing dryer, it's model TD40", channel: chat, after: 300, issue: B}
- name: account-lock-then-name
  turns:
    - {text: "I'm locked out after too many tries", channel: chat, after: 0, issue: A}
    - {text: "I'm in now", channel: chat, after: 6, issue: A}
    - {text: "My surname is misspelled on my profile", channel: chat, after: 1, issue: B}
    - {text: "should be two Ls", channel: chat, after: 1, issue: B}
- name: broadband-reworded-by-mail
  turns:
    - {text: "wifi keeps cutting out in the evenings", channel: chat, after: 0, issue: A}
    - {text: "ok I'll try another channel setting", channel: chat, after: 5, issue: A}
    - {text: "Dear team, our internet connection is still dropping most nights after about seven.", channel: email, after: 4300, issue: A}
- name: refund-reworded-three-channels
  turns:
    - {text: "I sent back the boots on the 2nd and am waiting for my refund.", channel: email, after: 0, issue: A}
    - {text: "still haven't got my money for the boots I returned", channel: chat, after: 4000, issue: A}
    - {text: "Customer asks when they will be reimbursed for returned footwear.", channel: phone, after: 2900, issue: A}
- name: login-reworded-by-phone
  turns:
    - {text: "The password reset email never comes", channel: chat, after: 0, issue: A}
    - {text: "not in junk either", channel: chat, after: 3, issue: A}
    - {text: "I can't get into my account, the link you're supposed to send me doesn't arrive.", channel: phone, after: 2800, issue: A}
- name: ebike-battery-reworded
  turns:
    - {text: "My e-bike battery runs flat after about ten miles, though it is rated for fifty.", channel: email, after: 0, issue: A}
    - {text: "I'm ringing because the range on my bike is terrible, it dies halfway to work.", channel: phone, after: 5700, issue: A}
    - {text: "is anyone looking at my battery problem", channel: chat, after: 1400, issue: A}
- name: duplicate-payment-reworded
  turns:
    - {text: "you took my subscription twice this month", channel: chat, after: 0, issue: A}
    - {text: "My bank statement shows two identical payments of 14.00 to you on 1 June. Please return one.", channel: email, after: 3100, issue: A}
    - {text: "Following up on the duplicate debit.", channel: phone, after: 2900, issue: A}
- name: parcel-reworded
  turns:
    - {text: "Tracking says delivered but there's nothing here", channel: chat, after: 0, issue: A}
    - {text: "asked the neighbours already", channel: chat, after: 2, issue: A}
    - {text: "The package you claim to have left on Monday has never turned up. What happens now?", channel: email, after: 2700, issue: A}
- name: accounts-feed-reworded
  turns:
    - {text: "The bank feed has not imported any transactions since the 9th.", channel: email, after: 0, issue: A}
    - {text: "my latest bank payments aren't showing up in the books", channel: chat, after: 5000, issue: A}
    - {text: "yes I reconnected it", channel: chat, after: 2, issue: A}
- name: cancel-reworded
  turns:
    - {text: "I would like to cancel my wine club membership.", channel: phone, after: 0, issue: A}
    - {text: "I phoned earlier this week to end my subscription but have had no confirmation.", channel: email, after: 4400, issue: A}
    - {text: "am I still a member or did you stop it", channel: chat, after: 2000, issue: A}
- name: days-later-unrelated
  turns:
    - {text: "The doorbell camera won't connect to wifi", channel: chat, after: 0, issue: A}
    - {text: "connected now, cheers", channel: chat, after: 10, issue: A}
    - {text: "Could you send me a receipt for my annual cloud plan?", channel: email, after: 5800, issue: B}
    - {text: "I'm moving house and want to know how to hand the account to the new owner.", channel: phone, after: 1500, issue: C}
- name: leak-reworded-with-other-topic
  turns:
    - {text: "Water is dripping through the bathroom ceiling in flat 6.", channel: email, after: 0, issue: A}
    - {text: "How do I get a second parking permit?", channel: chat, after: 1500, issue: B}
    - {text: "The leak above my bath is getting worse and no plumber has been.", channel: phone, after: 2800, issue: A}
- name: return-to-sync
  turns:
    - {text: "My notes aren't syncing to the laptop", channel: chat, after: 0, issue: A}
    - {text: "How much is the yearly plan?", channel: chat, after: 4, issue: B}
    - {text: "Back to the sync thing, I tried signing out and it didn't help", channel: chat, after: 3, issue: A}
    - {text: "version 4.1", channel: chat, after: 2, issue: A}
- name: return-to-seat
  turns:
    - {text: "I'd like to change my seat on the Oslo flight", channel: chat, after: 0, issue: A}
    - {text: "What's the cabin bag size limit?", channel: chat, after: 3, issue: B}
    - {text: "does that include wheels?", channel: chat, after: 1, issue: B}
    - {text: "about the seat, is 14A free?", channel: chat, after: 2, issue: A}
- name: return-to-late-fee
  turns:
    - {text: "Why is there a late fee on my statement?", channel: chat, after: 0, issue: A}
    - {text: "Also the app crashes when I open the rewards tab", channel: chat, after: 4, issue: B}
    - {text: "iPhone", channel: chat, after: 2, issue: B}
    - {text: "so will you remove that fee or not", channel: chat, after: 3, issue: A}
- name: return-without-marker
  turns:
    - {text: "The coffee grinder is jammed and won't turn", channel: chat, after: 0, issue: A}
    - {text: "Do you sell decaf beans?", channel: chat, after: 3, issue: B}
    - {text: "I took the burr out and cleaned it but the grinder is still stuck", channel: chat, after: 6, issue: A}
- name: interleaved-mails
  turns:
    - {text: "Our SSL certificate failed to renew and visitors see a warning.", channel: email, after: 0, issue: A}
    - {text: "Please add accounts@example.com as a recipient of our invoices.", channel: email, after: 90, issue: B}
    - {text: "The browser still says that the site is not secure.", channel: email, after: 200, issue: A}
    - {text: "Accounts tell me they did not receive today's invoice. Was their address added?", channel: email, after: 1200, issue: B}
- name: return-to-first-of-three
  turns:
    - {text: "My meal box didn't arrive today", channel: chat, after: 0, issue: A}
    - {text: "How do I change my password?", channel: chat, after: 3, issue: B}
    - {text: "Are any of your recipes gluten free?", channel: chat, after: 3, issue: C}
    - {text: "anyway, what about the missing box? I've nothing for dinner", channel: chat, after: 4, issue: A}
- name: return-by-ordinal
  turns:
    - {text: "Can I transfer my concert ticket to a friend?", channel: chat, after: 0, issue: A}
    - {text: "Is there parking at the arena?", channel: chat, after: 2, issue: B}
    - {text: "going back to my first question, does she need her own account?", channel: chat, after: 3, issue: A}
- name: return-next-day
  turns:
    - {text: "The watch's heart rate sensor gives no reading", channel: chat, after: 0, issue: A}
    - {text: "I'd like a copy of my receipt too", channel: chat, after: 5, issue: B}
    - {text: "got it, thanks", channel: chat, after: 2, issue: B}
    - {text: "watch still isn't picking up my pulse", channel: chat, after: 1400, issue: A}
- name: return-then-bare-follow-up
  turns:
    - {text: "I can't print postage labels, the page is blank", channel: chat, after: 0, issue: A}
    - {text: "What's your fee on international sales?", channel: chat, after: 5, issue: B}
    - {text: "On the labels, I tried another browser like you said", channel: chat, after: 4, issue: A}
    - {text: "same thing", channel: chat, after: 1, issue: A}
- name: return-to-complaint
  turns:
    - {text: "I want to complain that the dentist kept me waiting ninety minutes with no apology.", channel: phone, after: 0, issue: A}
    - {text: "Could you tell me the price of teeth whitening?", channel: email, after: 1300, issue: B}
    - {text: "I have heard nothing regarding my complaint about the long wait at my appointment.", channel: email, after: 2900, issue: A}
    - {text: "And is the whitening price for both upper and lower teeth?", channel: email, after: 100, issue: B}
- name: two-orders-both-late
  turns:
    - {text: "Order 41187 has not arrived.", channel: email, after: 0, issue: A}
    - {text: "Order 41952 has not arrived either. That is a separate one, going to my office.", channel: email, after: 1400, issue: B}
    - {text: "any news on 41187?", channel: chat, after: 1500, issue: A}
- name: order-id-ties-new-wording
  turns:
    - {text: "The lamp in order LM-7731 came with a cracked shade", channel: chat, after: 0, issue: A}
    - {text: "Regarding LM-7731: when will the replacement be sent?", channel: email, after: 2900, issue: A}
    - {text: "Calling about order LM-7731.", channel: phone, after: 2800, issue: A}
- name: order-id-ties-delay-to-refund
  turns:
    - {text: "Where is order 88204?", channel: chat, after: 0, issue: A}
    - {text: "Order 88204 still isn't here, so I would rather just have my money back.", channel: email, after: 4200, issue: A}
    - {text: "To the original card, please.", channel: email, after: 600, issue: A}
- name: two-returns-same-chat
  turns:
    - {text: "I want to return the jeans from order 30551", channel: chat, after: 0, issue: A}
    - {text: "too long", channel: chat, after: 2, issue: A}
    - {text: "I also want to return the kettle from order 29870", channel: chat, after: 3, issue: B}
    - {text: "it leaks", channel: chat, after: 1, issue: B}
- name: order-id-given-late
  turns:
    - {text: "I was sent the wrong colour paint", channel: chat, after: 0, issue: A}
    - {text: "#PT-6402", channel: chat, after: 2, issue: A}
    - {text: "Order PT-6402: I am still waiting to hear about the swap.", channel: email, after: 1700, issue: A}
- name: two-bookings
  turns:
    - {text: "Please add breakfast to booking BK-5519.", channel: email, after: 0, issue: A}
    - {text: "Please cancel booking BK-6073.", channel: email, after: 30, issue: B}
    - {text: "Checking that BK-5519 has been updated.", channel: phone, after: 1400, issue: A}
    - {text: "has BK-6073 gone through?", channel: chat, after: 900, issue: B}
- name: two-invoices
  turns:
    - {text: "Invoice INV-2041 has the wrong company address on it.", channel: email, after: 0, issue: A}
    - {text: "Invoice INV-2098 bills us for twelve seats, but we have nine.", channel: email, after: 2800, issue: B}
    - {text: "Is the corrected INV-2041 ready?", channel: email, after: 1400, issue: A}
- name: order-id-corrected
  turns:
    - {text: "Can you check on order 71463? It's late", channel: chat, after: 0, issue: A}
    - {text: "sorry, typo, it's 71436", channel: chat, after: 1, issue: A}
    - {text: "when will it get here?", channel: chat, after: 3, issue: A}
- name: three-orders
  turns:
    - {text: "Order A-1190 is missing the charger", channel: chat, after: 0, issue: A}
    - {text: "Order A-1275 needs to go to a different address", channel: chat, after: 4, issue: B}
    - {text: "I was overcharged for shipping on order A-1302.", channel: email, after: 1500, issue: C}
    - {text: "It's about A-1190, the part still hasn't come.", channel: phone, after: 1500, issue: A}
- name: same-damage-different-order
  turns:
    - {text: "The plates in order 60218 arrived broken.", channel: email, after: 0, issue: A}
    - {text: "Thank you, the replacements are here.", channel: email, after: 1300, issue: A}
    - {text: "My new order, 61540, arrived with two broken mugs.", channel: email, after: 5600, issue: B}
    - {text: "Photos attached.", channel: email, after: 120, issue: B}
- name: thanks-but-printer
  turns:
    - {text: "My printer shows as offline", channel: chat, after: 0, issue: A}
    - {text: "Thanks, but it's still not showing up", channel: chat, after: 5, issue: A}
    - {text: "that did it, thank you", channel: chat, after: 6, issue: A}
- name: thanks-but-broke-again
  turns:
    - {text: "The app won't play downloaded episodes", channel: chat, after: 0, issue: A}
    - {text: "working now, thanks!", channel: chat, after: 6, issue: A}
    - {text: "thanks for yesterday but it's stopped again", channel: chat, after: 1300, issue: A}
- name: thanks-but-partial-refund
  turns:
    - {text: "Please refund the cancelled spa day.", channel: email, after: 0, issue: A}
    - {text: "Thank you for the refund, but it is 20 pounds short.", channel: email, after: 2900, issue: A}
    - {text: "I appreciate the explanation, but nobody mentioned an admin fee when I booked.", channel: email, after: 1400, issue: A}
- name: thanks-but-no-such-menu
  turns:
    - {text: "How do I turn off read receipts?", channel: chat, after: 0, issue: A}
    - {text: "cheers but I don't have a Privacy tab", channel: chat, after: 2, issue: A}
    - {text: "android", channel: chat, after: 2, issue: A}
    - {text: "found it, ta", channel: chat, after: 3, issue: A}
- name: thanks-but-then-new
  turns:
    - {text: "My discount code isn't accepted at checkout", channel: chat, after: 0, issue: A}
    - {text: "thanks, but I'm already over the minimum spend", channel: chat, after: 3, issue: A}
    - {text: "ok it went through", channel: chat, after: 4, issue: A}
    - {text: "How do I care for a cast iron pan?", channel: chat, after: 1, issue: B}
- name: thanks-then-new-in-one-message
  turns:
    - {text: "How do I submit a meter reading?", channel: chat, after: 0, issue: A}
    - {text: "Thanks! And how do I change the name on the account?", channel: chat, after: 4, issue: B}
    - {text: "it's because I got married", channel: chat, after: 2, issue: B}
- name: thanks-then-new-separately
  turns:
    - {text: "What's the daily cash withdrawal limit?", channel: chat, after: 0, issue: A}
    - {text: "perfect, thanks", channel: chat, after: 1, issue: A}
    - {text: "My statements won't download, I get an error", channel: chat, after: 1, issue: B}
    - {text: "it says try again later", channel: chat, after: 2, issue: B}
- name: thanks-then-new-by-mail
  turns:
    - {text: "The video lessons have no sound on my tablet.", channel: email, after: 0, issue: A}
    - {text: "That fixed it, many thanks.", channel: email, after: 300, issue: A}
    - {text: "Thanks again for your help the other day. Can I pause my subscription over the summer?", channel: email, after: 2800, issue: B}
- name: thanks-chain-of-three
  turns:
    - {text: "hi there", channel: chat, after: 0, issue: A}
    - {text: "Do you deliver on Saturdays?", channel: chat, after: 0, issue: A}
    - {text: "Great, thank you. Is the oak table solid or veneer?", channel: chat, after: 2, issue: B}
    - {text: "Lovely. Last thing, I've forgotten my password", channel: chat, after: 3, issue: C}
    - {text: "all good now, bye", channel: chat, after: 4, issue: C}
- name: thanks-new-then-old-fails
  turns:
    - {text: "The thermostat schedule keeps resetting itself", channel: chat, after: 0, issue: A}
    - {text: "looks ok now, thanks", channel: chat, after: 7, issue: A}
    - {text: "Can I get an invoice for the installation?", channel: chat, after: 1, issue: B}
    - {text: "I spoke too soon. The heating timetable has wiped itself again.", channel: email, after: 2700, issue: A}
- name: billing-days-apart
  turns:
    - {text: "My invoice shows the wrong company name.", channel: email, after: 0, issue: A}
    - {text: "Can I switch from monthly to annual billing?", channel: email, after: 2000, issue: B}
    - {text: "My card expires next month, where do I enter the new one?", channel: chat, after: 2500, issue: C}
- name: billing-two-problems
  turns:
    - {text: "I was charged a late fee although I paid on time.", channel: email, after: 0, issue: A}
    - {text: "My discount code was rejected at checkout.", channel: chat, after: 3000, issue: B}
    - {text: "Customer wants the penalty for late payment taken off.", channel: phone, after: 1500, issue: A}
- name: billing-refund-then-receipt
  turns:
    - {text: "How long do refunds take?", channel: chat, after: 0, issue: A}
    - {text: "Where can I download my invoices?", channel: chat, after: 1500, issue: B}
    - {text: "Do your prices include VAT?", channel: chat, after: 1500, issue: C}
- name: billing-overcharge-reworded
  turns:
    - {text: "My bill is 30 higher than the price I signed up for", channel: chat, after: 0, issue: A}
    - {text: "Hello, you have taken more from me this month than my contract says. Please explain.", channel: email, after: 1500, issue: A}
    - {text: "Customer disputes the amount of the latest bill.", channel: phone, after: 1500, issue: A}
- name: billing-after-cancelling
  turns:
    - {text: "I cancelled last month but you charged me anyway", channel: chat, after: 0, issue: A}
    - {text: "A payment was collected on the 3rd even though my subscription had ended.", channel: email, after: 1400, issue: A}
    - {text: "Caller wants back the money taken after cancellation.", channel: phone, after: 1400, issue: A}
- name: billing-card-refused
  turns:
    - {text: "my card gets declined when I renew", channel: chat, after: 0, issue: A}
    - {text: "I am unable to pay for my subscription, the payment fails each time.", channel: email, after: 2000, issue: A}
    - {text: "Do you offer a discount for charities?", channel: email, after: 2000, issue: B}
- name: technical-days-apart
  turns:
    - {text: "The app crashes when I open the camera", channel: chat, after: 0, issue: A}
    - {text: "Notifications arrive hours late on my tablet.", channel: email, after: 2800, issue: B}
    - {text: "dark mode makes the menu text invisible", channel: chat, after: 2800, issue: C}
- name: technical-same-device
  turns:
    - {text: "My watch won't charge", channel: chat, after: 0, issue: A}
    - {text: "The watch shows the wrong time zone since I flew home", channel: chat, after: 4000, issue: B}
    - {text: "The charger still does nothing, the battery is now flat.", channel: email, after: 1000, issue: A}
- name: technical-sync-reworded
  turns:
    - {text: "My notes aren't syncing between phone and laptop", channel: chat, after: 0, issue: A}
    - {text: "Changes that I make on one device never show up on the other.", channel: email, after: 1500, issue: A}
    - {text: "The pen has stopped writing", channel: chat, after: 1500, issue: B}
- name: technical-car
  turns:
    - {text: "Caller says the car's charging cable will not lock in.", channel: phone, after: 0, issue: A}
    - {text: "The navigation maps are three years out of date. How do I update them?", channel: email, after: 3000, issue: B}
    - {text: "any progress on the charge port?", channel: chat, after: 1000, issue: A}
- name: account-days-apart
  turns:
    - {text: "How do I change my password?", channel: chat, after: 0, issue: A}
    - {text: "How do I change my email address?", channel: chat, after: 1600, issue: B}
    - {text: "How do I delete my account?", channel: chat, after: 1600, issue: C}
- name: account-two-problems
  turns:
    - {text: "I am not receiving the verification text.", channel: email, after: 0, issue: A}
    - {text: "My profile photo is showing sideways.", channel: email, after: 3000, issue: B}
    - {text: "still no SMS code, I can't log in", channel: chat, after: 600, issue: A}
- name: faq-delivery-questions
  turns:
    - {text: "Do you ship to Ireland?", channel: chat, after: 0, issue: A}
    - {text: "What is your returns policy?", channel: chat, after: 2, issue: B}
    - {text: "Does the tablet come with a warranty?", channel: chat, after: 2, issue: C}
- name: faq-quick-questions
  turns:
    - {text: "What are your opening hours?", channel: chat, after: 0, issue: A}
    - {text: "Do you sell gift cards?", channel: chat, after: 0, issue: B}
    - {text: "How do I reset my password?", channel: chat, after: 0, issue: C}
- name: faq-days-apart
  turns:
    - {text: "Can I bring my own food to the park?", channel: email, after: 0, issue: A}
    - {text: "Are there lockers near the entrance?", channel: email, after: 3000, issue: B}
    - {text: "Is the park open in January?", channel: email, after: 3000, issue: C}
- name: delivery-then-fault
  turns:
    - {text: "My parcel hasn't arrived", channel: chat, after: 0, issue: A}
    - {text: "the delivery is now four days overdue", channel: chat, after: 1500, issue: A}
    - {text: "The lamp I got from you flickers on its lowest setting.", channel: email, after: 4000, issue: B}
- name: complaint-reworded
  turns:
    - {text: "The cleaner you sent broke a vase and said nothing.", channel: email, after: 0, issue: A}
    - {text: "Caller wants compensation for an ornament smashed during a clean.", channel: phone, after: 2900, issue: A}
    - {text: "can I move next week's clean to Thursday", channel: chat, after: 1500, issue: B}
- name: billing-quick-questions
  turns:
    - {text: "Which payment methods do you accept?", channel: chat, after: 0, issue: A}
    - {text: "How do I get a VAT invoice?", channel: chat, after: 1, issue: B}
    - {text: "How do I cancel my subscription?", channel: chat, after: 1, issue: C}
- name: utility-two-matters
  turns:
    - {text: "My smart meter display has gone blank.", channel: email, after: 0, issue: A}
    - {text: "I am moving house on the 20th. What do I need to do?", channel: email, after: 2000, issue: B}
    - {text: "Customer says the in-home screen for the meter shows nothing.", channel: phone, after: 2000, issue: A}
- name: school-two-matters
  turns:
    - {text: "I cannot see my daughter's timetable in the parent app.", channel: email, after: 0, issue: A}
    - {text: "I paid for the museum trip but it shows as outstanding.", channel: email, after: 1500, issue: B}
    - {text: "the trip payment is marked unpaid, I have the bank receipt", channel: chat, after: 1500, issue: B}
- name: bank-two-matters
  turns:
    - {text: "My new card hasn't come in the post", channel: chat, after: 0, issue: A}
    - {text: "A transfer to my landlord is stuck on pending", channel: chat, after: 3000, issue: B}
    - {text: "What is the daily cash limit?", channel: chat, after: 3000, issue: C}
- name: shop-two-refunds
  turns:
    - {text: "The shirt I ordered came in the wrong size.", channel: email, after: 0, issue: A}
    - {text: "I was charged for express delivery but chose standard.", channel: email, after: 4000, issue: B}
    - {text: "I paid for next day shipping that I never selected", channel: chat, after: 900, issue: B}
